package dev.pgtremor.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.results.Finding;
import dev.pgtremor.sinks.alerts.Alert;
import dev.pgtremor.sinks.alerts.Recipient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecipientsTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({
        "'', STALL, 1970-01-01T00:06:00Z",
        "group_interval: 1h, STALL, 1970-01-01T01:01:00Z",
        "group_interval: 1h, REGRESSION, 1970-01-01T00:00:00Z"
    })
    void alertmanagerHoldsAnEpisodeForAMinuteLongerThanItsGroupInterval(String key, Finding.Kind kind, String endsAt)
            throws IOException {
        Finding ended =
                new Finding("f", 1, Finding.State.CLOSED, kind, "e", "v", "r", 0, 1L, 0.0, 1.0, null, null, "m");

        assertThat(recipient("alertmanager", key)
                        .channel()
                        .bodies(List.of(new Alert(ended, false, kind, 0, null)), false, Instant.EPOCH))
                .extracting(body -> body.at("/0/endsAt").asText())
                .containsExactly(endsAt);
    }

    @ParameterizedTest
    @CsvSource({"slack, 5m, only the type alertmanager", "alertmanager, soon, a time such as"})
    void aWrongGroupIntervalIsNamedWithItsLine(String type, String value, String reason) {
        assertThatThrownBy(() -> recipient(type, "group_interval: " + value))
                .hasMessageContainingAll("config.yaml:4", reason);
    }

    private Recipient recipient(String type, String furtherLine) throws IOException {
        Files.writeString(
                home.resolve("config.yaml"),
                "alerts:\n  - type: %s\n    url: http://127.0.0.1:1\n    %s\n".formatted(type, furtherLine));
        return new Settings(Map.of("PGTREMOR_HOME", home.toString()))
                .recipients()
                .get(0);
    }
}

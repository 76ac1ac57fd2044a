package dev.pgtremor.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterOptionsTest {
    private static final Clock BERLIN = Clock.fixed(Instant.parse("2026-03-10T12:00:00Z"), ZoneId.of("Europe/Berlin"));

    @ParameterizedTest
    @CsvSource({
        "90s, 2026-03-10T11:58:30Z",
        "30m, 2026-03-10T11:30:00Z",
        "12h, 2026-03-10T00:00:00Z",
        "7d, 2026-03-03T12:00:00Z",
        "1w, 2026-03-03T12:00:00Z",
        "2026-03-01, 2026-02-28T23:00:00Z",
        "2026-03-01 14:30, 2026-03-01T13:30:00Z",
        "2026-03-01T14:30:15Z, 2026-03-01T14:30:15Z",
        "2026-03-01T14:30-05:00, 2026-03-01T19:30:00Z"
    })
    void sinceIsATimeAgoOrATimeInTheLocalZone(String word, Instant meant) {
        assertThat(FilterOptions.time(word, BERLIN)).isEqualTo(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "7", "1M", "-1d", "2026-02-30", "2026-03-01 25:00", "+999999999-01-01T00:00"})
    void anyOtherWordIsRefused(String word) {
        assertThatThrownBy(() -> FilterOptions.time(word, BERLIN))
                .isInstanceOf(Failure.class)
                .hasMessageEndingWith("and not '" + word + "'");
    }
}

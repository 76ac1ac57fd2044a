package dev.pgtremor.core.causes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Finding;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real run of the benchmark of causes. The times are those at which its faults were injected. */
class RecordedCausesTest {
    private static List<Finding> findings;

    @BeforeAll
    static void analyse() throws IOException, UnreadableException {
        List<Event> events = new ArrayList<>();
        try (InputStream in =
                new GZIPInputStream(Recordings.class.getResourceAsStream("/recordings/causes/tpcb.jsonl.gz"))) {
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                events.add(Codec.decode(line.getBytes(UTF_8), Event.class));
            }
        }
        findings = Recordings.report(events).findings();
    }

    @ParameterizedTest
    @CsvSource({
        "10, replication, no synchronous standby",
        "21, lock, 'waited for pgbench_accounts, held by pid 15123 (migration)'",
        "26, query, also client",
        "32, lock, also cpu",
        "39, io, (dd)",
        "56, throttled, the server",
        "62, query, (report)",
        "79, lock, rows of pgbench_branches",
        "88, connections, new connections",
        "92.7, client, stopped",
        "108.3, frozen, stopped",
        "114, vacuum, vacuums at work",
        "120, cpu, (sh)"
    })
    void eachFaultGetsItsCause(double atS, String cause, String words) {
        assertThat(findings)
                .filteredOn(one -> one.kind() == Finding.Kind.SPIKE && one.fromS() <= atS && one.toS() > atS)
                .singleElement()
                .satisfies(spike -> {
                    assertThat(spike.cause()).isEqualTo(cause);
                    assertThat(spike.message()).contains(words);
                });
    }
}

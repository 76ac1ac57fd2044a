package dev.pgtremor.producers.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.inputs.ImportOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ids that version 0.1.0 gave to imported runs. If they change, what is replayed again is stored a second time. */
class PinnedRunIdsTest {
    private static final Labels ODD_LABELS =
            new Labels("größer \"😀\"", "a\\b", "r1", true, Parameters.of(Map.of("disk", "nvme", "size", "2.50")));

    private static final String PGBENCH = """
        progress: 1.0 s, 11533.6 tps, lat 0.306 ms stddev 0.365, 0 failed
        progress: 2.0 s, 0.0 tps, lat 0.000 ms stddev 0.000, 0 failed
        progress: 3.0 s, 12000000.0 tps, lat 0.001 ms stddev 0.000, 0 failed
        transaction type: <builtin: select only>
        scaling factor: 10
        query mode: prepared
        number of clients: 4
        number of threads: 2
        duration: 3 s
        number of transactions actually processed: 12011534
        latency average = 0.001 ms
        initial connection time = 5.120 ms
        tps = 4003844.533333 (without initial connection time)
        """;

    @TempDir
    Path folder;

    @Test
    void equalRunsOfALogKeepTheirIds() throws IOException {
        assertThat(ids(PGBENCH + PGBENCH, Labels.NONE)).containsExactly("log-c6fb5e00a87a173b", "log-5bf97c66a09e3f01");
    }

    @Test
    void aLogWithOddLabelsKeepsItsId() throws IOException {
        assertThat(ids(PGBENCH, ODD_LABELS)).containsExactly("log-e5b507fcebab7675");
    }

    @Test
    void aTransactionLogKeepsItsId() throws IOException {
        assertThat(ids("0 1 900 0 1700000000 5\n0 2 1200 0 1700000001 7\n0 3 800 0 1700000002 9\n", Labels.NONE))
                .containsExactly("log-7929266b0c005d87");
    }

    @Test
    void theRowsOfATableKeepTheirIds() throws IOException {
        assertThat(ids("clients master patched\n1 100.5 110\n8 12000000 0.0001\n", ODD_LABELS))
                .containsExactly(
                        "row-504527d1659b971b", "row-987370881db64e01", "row-9a64fccf1e85d7ec", "row-a48e58341d76ee21");
    }

    private List<String> ids(String text, Labels labels) throws IOException {
        ReplayInputs inputs = new ReplayInputs(
                new ArchiveStore(folder.resolve("home")),
                new ImportOptions(labels, 75, 1_700_000_000_000L),
                TableOptions.USUAL,
                warning -> {});
        inputs.add(Files.writeString(folder.resolve("input"), text).toString());
        assertThat(inputs.problems()).isEmpty();
        return inputs.runs().stream().map(Importer.Imported::run).toList();
    }
}

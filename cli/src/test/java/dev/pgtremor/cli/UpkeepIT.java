package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.testbed.Web;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** InfluxDB follows the archives: when a run is killed, when one is deleted, and when the database is lost. */
@Shared.UsesStack
class UpkeepIT {
    private final Product product;
    private final Influx influx;

    UpkeepIT(SharedStack stack, @TempDir Path folder) {
        product = stack.product(folder);
        influx = stack.influx;
    }

    @Test
    void aRunThatWasKilledIsPublishedAsFarAsItGot() throws IOException {
        String progress = "SELECT tps FROM progress WHERE experiment = 'killed'";
        try (PipedRun run = new PipedRun(product, "killed")) {
            run.feedUntilSecond(10);
            eventually().until(() -> influx.query(progress).size() == 10);
            assertThat(product.analysed("killed").get("status").asText()).isEqualTo("running");
            run.feedUntilSecond(20);
            // Through its handle, since the process's own method would also close its input.
            run.command.process().toHandle().destroyForcibly();
            run.command.exitStatus();
        }
        // It counts as running until the rest of its pipe has been drained.
        JsonNode analysed = eventually()
                .until(
                        () -> product.analysed("killed"),
                        one -> !one.get("status").asText().equals("running"));
        product.awaitNoLag();

        assertThat(analysed.get("status").asText()).isEqualTo("incomplete");
        assertThat(analysed.get("intervals").asInt()).isGreaterThanOrEqualTo(10);
        assertThat(influx.query(progress)).hasSize(analysed.get("intervals").asInt());
    }

    @Test
    void aDeletedRunIsGoneFromInfluxDbItsSeriesAndTheHome() throws IOException {
        product.record(PipedRun.TEXT, "--experiment", "deleted").succeeds();
        String run = product.analysed("deleted").get("id").asText();
        String series = "SELECT runs FROM \"series\" WHERE experiment = 'deleted' AND current = true";
        eventually().untilAsserted(() -> {
            assertThat(influx.query("SELECT kind FROM findings WHERE run = '" + run + "'"))
                    .hasSize(4);
            assertThat(influx.query(series)).hasSize(1);
        });

        product.run("runs", "note", run, "a \"spoiled\" run").succeeds();
        eventually()
                .untilAsserted(() -> assertThat(influx.query("SELECT note, status FROM runs WHERE run = '" + run + "'"))
                        .singleElement()
                        .satisfies(row -> assertThat(row)
                                .containsEntry("note", "a \"spoiled\" run")
                                .containsEntry("status", "complete")));

        product.run("runs", "delete", run).succeeds();

        eventually().ignoreException(UncheckedIOException.class).untilAsserted(() -> {
            assertThat(influx.query("SELECT * FROM /.*/ WHERE run = '" + run + "'"))
                    .isEmpty();
            assertThat(influx.query(series)).isEmpty();
            try (Stream<Path> files = Files.walk(product.home)) {
                assertThat(files).noneMatch(file -> file.toString().contains(run));
            }
        });
    }

    @Test
    void rebuildFillsADroppedDatabaseAsItWas() throws IOException {
        String sampledRun = Recordings.resource("/format-1/archive.jsonl")
                .replace(PinnedSavepoints.RUN, "rebuilt")
                .replace("demo-lock", "rebuilt");
        product.run("replay", product.file("rebuilt.jsonl", sampledRun)).succeeds();
        assertThat(product.analysed("rebuilt").get("file").asText()).endsWith("/rebuilt.jsonl");
        product.run("runs", "note", "rebuilt", "kept").succeeds();
        eventually()
                .until(() -> influx.query("SELECT note FROM runs WHERE run = 'rebuilt'")
                                .size()
                        == 1);
        List<List<Map<String, Object>>> before = rowsOfTheRun();
        assertThat(before).noneMatch(List::isEmpty);
        assertThat(Web.get(product.stack().influxdb() + "/query?q=DROP+DATABASE+pgtremor"))
                .doesNotContain("error");

        assertThat(product.run("rebuild").succeeds().out())
                .contains("rebuilt " + new ArchiveStore(product.home).archives().size() + " run");

        assertThat(rowsOfTheRun()).isEqualTo(before);
        assertThat(influx.query("SELECT runs FROM \"series\" WHERE experiment = 'rebuilt'"))
                .hasSize(1);
    }

    private List<List<Map<String, Object>>> rowsOfTheRun() {
        return Stream.of("progress", "server", "waits", "host", "findings", "runs")
                .map(measurement -> influx.query("SELECT * FROM " + measurement + " WHERE run = 'rebuilt'"))
                .toList();
    }
}

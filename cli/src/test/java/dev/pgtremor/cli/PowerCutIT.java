package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.infra.StackFolder;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.sinks.alerts.Mailbox;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stack of its own is killed, and loses the last quarter of each of Kafka's segments. */
class PowerCutIT {
    @Test
    void runsFromBeforeDuringAndAfterItGetTheirRowsFindingsAndAlerts(@TempDir Path folder) throws IOException {
        Product product = new Product(Folders.createPrivate(folder.resolve("home")), folder);
        StackFolder stack = new StackFolder(product.home.resolve("stack"));
        try (Mailbox webhook = new Mailbox(0)) {
            Files.writeString(
                    product.home.resolve("config.yaml"),
                    "alerts:\n  - {type: webhook, url: '" + webhook.url() + "', experiments: [after]}\n");
            product.up().close();
            product.record(PipedRun.TEXT, "--experiment", "before").succeeds();
            product.awaitNoLag();
            try (PipedRun during = new PipedRun(product, "during")) {
                during.feedUntilSecond(20);
                List<ProcessHandle> killed = product.stackProcesses();
                killed.get(0).destroyForcibly();
                eventually().until(() -> killed.stream().allMatch(Product::gone) && !stack.claimed());
                cutSegments(stack.root().resolve("kafka"));
                product.record(PipedRun.TEXT, "--experiment", "after").succeeds();

                try (Influx influx = product.up()) {
                    during.finish();
                    during.assertStoredOnce(influx);
                    eventually()
                            .untilAsserted(() -> assertThat(influx.query("SELECT status FROM runs"))
                                    .extracting(row -> row.get("status"))
                                    .containsExactly("complete", "complete", "complete"));
                    eventually()
                            .untilAsserted(() -> assertThat(influx.query("SELECT kind FROM findings WHERE to_s > 0"))
                                    .hasSize(3 * PipedRun.FINDINGS.size()));
                }
            }
            eventually()
                    .untilAsserted(() -> assertThat(webhook.alerts())
                            .filteredOn(alert -> alert.startsWith("resolved"))
                            .hasSameSizeAs(PipedRun.FINDINGS));
            assertThat(product.run("status").succeeds().out())
                    .contains("Kafka's log was set aside", "0 runs to send again");
        } finally {
            product.down();
        }
    }

    private static void cutSegments(Path log) throws IOException {
        for (Path partition : Folders.list(log)) {
            for (Path file : Folders.list(partition)) {
                if (file.toString().endsWith(".log")) {
                    try (FileChannel segment = FileChannel.open(file, StandardOpenOption.WRITE)) {
                        segment.truncate(segment.size() * 3 / 4);
                    }
                }
            }
        }
    }
}

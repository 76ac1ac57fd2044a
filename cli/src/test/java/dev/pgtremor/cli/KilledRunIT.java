package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.postgres.ThrowawayServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A benchmark goes on after {@code kill -9} of its run, and nothing that it prints is lost. */
class KilledRunIT {
    @Test
    @Shared.UsesPostgres
    void pgbenchGoesOnAndAnyLaterCommandCompletesTheArchive(ThrowawayServer server, @TempDir Path home)
            throws IOException {
        Product product = new Product(home).on(server);
        Product.Started run =
                product.start("run", "--", server.pgbench(), "-n", "-S", "-R", "100", "-P", "1", "-T", "4");
        eventually().until(() -> run.err().contains("progress: "));
        run.process().destroyForcibly();

        eventually().until(() -> run.out().contains("tps = "));
        JsonNode listed = eventually()
                .until(
                        () -> product.run("runs", "--json").json().at("/runs/0"),
                        one -> one.get("status").asText().equals("complete"));
        assertThat(listed.get("intervals").asLong())
                .isEqualTo(run.err()
                        .lines()
                        .filter(line -> line.startsWith("progress: "))
                        .count());
    }

    @Test
    @Shared.UsesStack
    void aStackStoresTheWholeRunWithoutAFurtherCommand(SharedStack stack, @TempDir Path folder) throws IOException {
        Product product = stack.product(folder);
        String log = product.file("whole.log", PipedRun.TEXT);
        Product.Started run = product.start(
                "run",
                "--experiment",
                "outlived",
                "--sample",
                "off",
                "--",
                "sh",
                "-c",
                "head -n 30 \"$0\"; until [ -e go ]; do sleep 0.1; done; tail -n +31 \"$0\"",
                log);
        eventually().until(() -> run.out().lines().count() == 30);
        run.process().destroyForcibly().onExit().join();
        Files.createFile(folder.resolve("go"));

        eventually()
                .until(() -> !stack.influx
                        .query("SELECT tps FROM runs WHERE experiment = 'outlived' AND status = 'complete'")
                        .isEmpty());
        eventually()
                .until(() -> stack.influx
                                .query("SELECT tps FROM progress WHERE experiment = 'outlived'")
                                .size()
                        == 75);
    }
}

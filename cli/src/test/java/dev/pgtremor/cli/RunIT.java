package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.postgres.ThrowawayServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The run command around real pgbench, with no stack. */
@Shared.UsesPostgres
class RunIT {
    private final ThrowawayServer server;
    private final Product product;

    RunIT(ThrowawayServer server, @TempDir Path home) {
        this.server = server;
        product = new Product(home).on(server);
    }

    @Test
    void theOutputIsWhatPgbenchAloneWouldPrint() throws IOException {
        String[] pgbench = {server.pgbench(), "-S", "-R", "100", "-T", "3"};
        ProcessBuilder bare = new ProcessBuilder(pgbench).redirectError(ProcessBuilder.Redirect.DISCARD);
        bare.environment().putAll(product.environment);
        Process alone = bare.start();

        Product.Output run =
                product.start(Product.words(List.of("run", "--"), pgbench)).succeeds();

        String expected = new String(alone.getInputStream().readAllBytes(), UTF_8);
        assertThat(run.out().replaceAll("\\d+", "9")).isEqualTo(expected.replaceAll("\\d+", "9"));
        assertThat(run.err().lines().filter(line -> !line.startsWith("pgtremor: ")))
                .containsExactly("starting vacuum...end.");
        assertThat(product.run("runs", "--json").json().at("/runs/0/intervals").asInt())
                .isBetween(2, 3);
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143"})
    void aSignalReachesPgbenchAndTheRunIsKept(String signal, int exitStatus) throws IOException {
        Assumptions.assumeFalse(
                signal.equals("INT") && ignoresCtrlC(), "a background job's children cannot catch SIGINT");
        Product.Started run = product.start("run", "--", server.pgbench(), "-S", "-R", "100", "-P", "1", "-T", "100");
        eventually().until(() -> run.err().contains("progress: 1."));
        List<ProcessHandle> benchmark = run.process().descendants().toList();
        new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + run.process().pid()).start();

        assertThat(run.exitStatus()).isEqualTo(exitStatus);
        assertThat(benchmark).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        assertThat(run.err()).contains("incomplete");
    }

    @Test
    void aDatabaseThatOnlyTheSamplerCannotReachIsOneWarning() throws IOException {
        Product.Output run = product.run(
                        "run",
                        "--db",
                        "postgresql://me:hunter2@127.0.0.1:" + TestPorts.next() + "/x",
                        "--",
                        server.pgbench(),
                        "-S",
                        "-R",
                        "100",
                        "-T",
                        "5")
                .succeeds();

        assertThat(run.err())
                .containsOnlyOnce("cannot sample")
                .doesNotContain("hunter2")
                .contains("complete");
    }

    @Test
    void pgbenchsFailureIsOurExitStatus() throws IOException {
        String broken = product.file("broken.sql", "select from nowhere");
        Product.Output run = product.run("run", "--", server.pgbench(), "-n", "-f", broken);

        assertThat(run.exitStatus()).isEqualTo(2);
        assertThat(run.err()).contains("aborted:");
    }

    @Test
    void makingTheTablesIsNoRun() throws IOException {
        assertThat(product.start("run", "--", server.pgbench(), "-i", "-q")
                        .succeeds()
                        .err())
                .contains("creating tables")
                .doesNotContain("pgtremor");
        assertThat(product.run("runs", "--json").json().get("runs")).isEmpty();
    }

    @Test
    void inAnAsciiLocaleLabelsSurviveAndTheBenchmarkKeepsItsLocale() throws IOException {
        Assumptions.assumeTrue(
                System.getProperty("sun.jnu.encoding").equals("UTF-8"), "this JVM could not pass the label on");
        product.environment.put("LC_ALL", "C");

        assertThat(product.start("run", "--variant", "größer", "--", "sh", "-c", "echo $LC_ALL $0", "é")
                        .succeeds()
                        .out())
                .isEqualTo("C é\n");
        assertThat(product.run("runs").succeeds().out()).contains("größer");
    }

    private static boolean ignoresCtrlC() throws IOException {
        return new ProcessBuilder("sh", "-c", "kill -s INT $$")
                        .start()
                        .onExit()
                        .join()
                        .exitValue()
                == 0;
    }
}

package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
    @TempDir
    Path home;

    private String input = "";

    @Test
    void aCommandSeesOnlyTheGivenVariablesAndPrintsToTheGivenStreams() {
        Outcome runs = run("runs", "--json");

        assertThat(runs.status()).isZero();
        assertThat(runs.out()).contains("\"runs\" : [ ]");
        assertThat(runs.err()).startsWith("pgtremor: no runs in " + home);
    }

    @Test
    void helpAndCompletionAreResultsAndMisuseIsNot() {
        assertThat(run("compare", "--help").out()).startsWith("Usage: pgtremor compare");
        assertThat(run("completion").out()).contains("--fail-on");
        assertThat(run("analyze", "--jsno", "x"))
                .returns(2, Outcome::status)
                .returns("", Outcome::out)
                .extracting(Outcome::err)
                .asString()
                .contains("--jsno", "--json", "see 'pgtremor analyze --help'");
    }

    @Test
    void aDashIsTheGivenStandardInput() {
        input = "100\n102\n";
        assertThat(run("analyze", "-").out()).contains("2 runs: geometric mean 101");

        input = "tps = 250.0 (without initial connection time)\n";
        assertThat(run("run", "--sample", "off", "-").out()).isEqualTo(input);
    }

    @ParameterizedTest
    @ValueSource(strings = {"runs --json", "--help", "completion", "analyze -", "run --sample off -"})
    void aResultThatCannotBeWrittenIsAnError(String command) throws IOException {
        input = ProgressLog.steady(100);
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        assertThat(run(closed, err, command.split(" "))).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains("cannot write to standard output");
    }

    @ParameterizedTest
    @CsvSource({
        "29990101-000000-abcdef, '', is empty",
        "29990101-000000-abcdef, '{\"v\":1,\"ru', :1:",
        "renamed, '', is empty"
    })
    void lastIsNeverTheRunBeforeAnUnreadableOne(String name, String content, String message) throws IOException {
        Path recorded = record();
        Files.setLastModifiedTime(
                Files.writeString(recorded.resolveSibling(name + ".jsonl"), content),
                FileTime.from(Instant.now().plusSeconds(60)));

        for (String command : List.of("analyze last", "runs exclude last", "runs delete last")) {
            Outcome outcome = run(command.split(" "));
            assertThat(outcome.status()).as(command).isEqualTo(2);
            assertThat(outcome.out()).isEmpty();
            assertThat(outcome.err()).contains(name + ".jsonl", message);
        }
        assertThat(recorded).exists();
    }

    @Test
    void anOlderUnreadableArchiveDoesNotHideTheLastRun() throws IOException {
        Files.createFile(record().resolveSibling("20010101-000000-abcdef.jsonl"));

        assertThat(run("analyze", "last").out()).contains("100 tps");
    }

    @Test
    void aReportReplacesTheFileBehindALinkAndKeepsItsMode() throws IOException {
        record();
        Path old = Files.writeString(home.resolve("old.html"), "<old>");
        Files.setPosixFilePermissions(old, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(home.resolve("latest.html"), old);

        assertThat(run("report", "last", "-o", link.toString()).status()).isZero();

        assertThat(link).isSymbolicLink();
        assertThat(old).content().contains("uPlot");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(old)))
                .isEqualTo("rw-r-----");
    }

    /** Records a run, and returns its archive. */
    private Path record() {
        input = ProgressLog.steady(100);
        assertThat(run("run", "--sample", "off", "-").status()).isZero();
        return new ArchiveStore(home).archives().get(0);
    }

    private record Outcome(int status, String out, String err) {}

    private Outcome run(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = run(out, err, arguments);
        return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    private int run(OutputStream out, OutputStream err, String... arguments) {
        return Main.run(
                arguments,
                Map.of("PGTREMOR_HOME", home.toString()),
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8));
    }
}

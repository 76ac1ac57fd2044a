package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
        assertThat(run("analyze", "-").out()).contains("2 runs: mean 101");

        input = "tps = 250.0 (without initial connection time)\n";
        assertThat(run("run", "--sample", "off", "-").out()).isEqualTo(input);
    }

    private record Outcome(int status, String out, String err) {}

    private Outcome run(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                arguments,
                Map.of("PGTREMOR_HOME", home.toString()),
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8));
        return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}

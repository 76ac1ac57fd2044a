package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures that only a real process can meet: its heap, its standard output, and limits on its files. */
class ExitStatusIT {
    private final Product product;

    ExitStatusIT(@TempDir Path home) throws IOException {
        product = new Product(home);
        product.file("run.log", ProgressLog.steady(1000));
    }

    @Test
    void runningOutOfMemoryIsNoRegressionAndALargerHeapHelps() throws IOException {
        product.file("numbers.txt", "1000\n1001\n".repeat(25_000));
        String run = " \"$0\" run --sample off --against numbers.txt -- cat run.log";

        Programs.Outcome starved = shell("PGTREMOR_HEAP=16m" + run);
        Programs.Outcome raised = shell("PGTREMOR_HEAP=1g" + run);

        assertThat(starved.exitStatus()).as(starved.output()).isOne();
        assertThat(starved.output())
                .startsWith("pgtremor: out of memory")
                .contains("PGTREMOR_HEAP=1g")
                .hasLineCount(1);
        assertThat(raised.exitStatus()).as(raised.output()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lots", "512", "1.5g", "8m", "0g", "g", "1g -Dx=y", "99999999999999999999g"})
    void aHeapThatIsNoUsableSizeIsBadUsage(String heap) {
        Programs.Outcome outcome = shell("PGTREMOR_HEAP='" + heap + "' \"$0\" runs");

        assertThat(outcome.exitStatus()).isEqualTo(2);
        assertThat(outcome.output()).contains("PGTREMOR_HEAP must be a size");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullStandardOutputIsAnErrorButAReaderThatHasLeftIsNot() {
        Programs.Outcome full = shell("\"$0\" analyze run.log >/dev/full");
        Programs.Outcome left = shell("{ \"$0\" analyze run.log; echo \"status $?\" >&2; } | true");

        assertThat(full.exitStatus()).isEqualTo(2);
        assertThat(full.output()).contains("cannot write to standard output");
        assertThat(left.output()).isEqualTo("status 0\n");
    }

    @Test
    void aReportThatDoesNotFitLeavesTheOldOne() throws IOException {
        Path old = Path.of(product.file("reports/run.html", "<p>the old report"));

        Programs.Outcome outcome = shell("ulimit -f 8; \"$0\" report run.log -o reports/run.html");

        assertThat(outcome.exitStatus()).isEqualTo(2);
        assertThat(outcome.output()).contains("cannot write reports/run.html");
        assertThat(old).hasContent("<p>the old report");
        assertThat(Folders.list(old.getParent())).containsExactly(old);
    }

    /** Runs a line of the shell in which $0 is the launcher. */
    private Programs.Outcome shell(String line) {
        ProcessBuilder shell = new ProcessBuilder("/bin/sh", "-c", line, Product.LAUNCHER.toString());
        shell.environment().clear();
        shell.environment().putAll(product.environment);
        return Programs.run(shell.directory(product.folder.toFile()));
    }
}

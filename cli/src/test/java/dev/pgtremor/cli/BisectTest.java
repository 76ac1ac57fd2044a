package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.core.Runs;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The wrapper for git bisect run, around a script that answers as a sweep does. */
class BisectTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "true, 0, 100.1, 0", "true, 0, 120, 0", "true, 3, 80, 1", "true, 0, 101.9, 125",
        "false, 0, 100, 125", "true, 4, 100, 125", "true, 2, 100, 128", "true, 1, 100, 128"
    })
    void ourExitStatusesBecomeThoseOfGit(String build, int ours, double candidateTps, int expected) throws IOException {
        double spread = candidateTps == 101.9 ? 5 : 0.1;
        Files.writeString(
                folder.resolve("verdict"),
                ComparisonText.Format.TEXT.print(new Runs()
                        .add("a", 100, 100.1, 99.9)
                        .add("b", candidateTps, candidateTps + spread, candidateTps - spread)
                        .compare()));
        script("pgtremor", "cat verdict; exit " + ours);
        script("git", "echo abc123");
        ProcessBuilder bisect = new ProcessBuilder(
                        Path.of("../examples/bisect").toAbsolutePath().toString(), "plan.yaml", build)
                .directory(folder.toFile());
        bisect.environment().remove("PGTREMOR");
        bisect.environment().put("PATH", folder + ":" + System.getenv("PATH"));

        assertThat(Programs.run(bisect).exitStatus()).isEqualTo(expected);
    }

    private void script(String name, String text) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(folder.resolve(name), "#!/bin/sh\n" + text + "\n"),
                PosixFilePermissions.fromString("rwx------"));
    }
}

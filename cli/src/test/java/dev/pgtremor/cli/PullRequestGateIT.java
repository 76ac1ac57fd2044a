package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The workflow in examples/: its form, and what its steps do. */
class PullRequestGateIT {
    private static final String WORKFLOW = "examples/github-pull-request.yml";

    /** Stands in for PostgreSQL's own, and installs scripts that start this machine's programs. */
    private static final String CONFIGURE = """
            #!/bin/sh
            for word; do case $word in --prefix=*) prefix=${word#*=} ;; esac; done
            printf 'install:\\n\\tmkdir -p %s && cp -R bin %s\\n' "$prefix" "$prefix" >Makefile
            """;

    @TempDir
    Path folder;

    @Test
    void actionlintFindsNoFault() {
        assumeTrue(Programs.onPath("actionlint").isPresent(), "actionlint is not installed");

        assertThat(Programs.run(new ProcessBuilder("actionlint", "../" + WORKFLOW)))
                .satisfies(
                        lint -> assertThat(lint.exitStatus()).as(lint.output()).isZero());
    }

    @Test
    void itsStepsFailASlowerBuildAndLeaveTheVerdictInTheSummary() throws IOException {
        assumeTrue(Programs.onPath("make").isPresent(), "make is not installed");
        // Under root the server runs as nobody, who must be able to enter.
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        checkOut("base", "");
        checkOut("head", "-c enable_indexscan=off -c enable_bitmapscan=off");
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("pgtremor")).resolve("pgtremor"), Product.LAUNCHER);
        JsonNode job = ComposeFile.yaml(WORKFLOW).at("/jobs/versus");
        Map<String, String> environment = new Product(folder.resolve("home")).environment;
        environment.putAll(Map.of(
                "RUNNER_TEMP", Files.createDirectory(folder.resolve("temp")).toString(),
                "GITHUB_STEP_SUMMARY", folder.resolve("summary.md").toString(),
                "BENCHMARK", job.at("/env/BENCHMARK").asText(),
                "STUDY",
                        job.at("/env/STUDY")
                                .asText()
                                .replace("--scale 10", "--repeats 3 --duration 1s --warmup 100ms")));

        List<Integer> statuses = new ArrayList<>();
        StringBuilder said = new StringBuilder();
        for (JsonNode step : job.get("steps")) {
            // A test installs no packages.
            if (step.has("run") && !step.path("id").asText().equals("tools")) {
                ProcessBuilder shell = new ProcessBuilder(
                        "bash",
                        "--noprofile",
                        "--norc",
                        "-eo",
                        "pipefail",
                        "-c",
                        step.get("run").asText());
                shell.environment().clear();
                shell.environment().putAll(environment);
                Path log = folder.resolve("step.log");
                statuses.add(shell.directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start()
                        .onExit()
                        .join()
                        .exitValue());
                said.append(Files.readString(log));
            }
        }

        assertThat(statuses).as(said::toString).containsExactly(0, 3);
        assertThat(folder.resolve("summary.md"))
                .content()
                .contains("**Regression", "| baseline", "---:|")
                .doesNotContain("pgtremor: ");
        assertThat(folder.resolve("report.html")).isNotEmptyFile();
    }

    private void checkOut(String side, String serverOptions) throws IOException {
        Installation real = Installation.find(new Settings(System.getenv()).postgresBin(), Shared.tools());
        String variables = real.environment().entrySet().stream()
                .map(variable -> variable.getKey() + "='" + variable.getValue() + "' ")
                .collect(joining());
        Path bin = Files.createDirectories(folder.resolve(side).resolve("bin"));
        script(bin.resolveSibling("configure"), CONFIGURE);
        for (String program : List.of("initdb", "pgbench", "postgres")) {
            script(
                    bin.resolve(program),
                    "#!/bin/sh\nexec env " + variables + "'" + real.program(program) + "' \"$@\" "
                            + (program.equals("postgres") ? serverOptions : "") + "\n");
        }
    }

    private static void script(Path file, String text) throws IOException {
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}

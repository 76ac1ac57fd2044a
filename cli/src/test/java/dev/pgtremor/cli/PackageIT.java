package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tarball, unpacked outside the checkout. */
class PackageIT {
    /** The tests that run in process see every library, and would not miss one. */
    @Test
    void theModulesThatRunUsesFindAllTheirLibrariesOnItsShortClassPath() {
        Path lib = Path.of(System.getProperty("pgtremor.launcher"))
                .resolveSibling("../lib")
                .normalize();
        List<String> jars = Folders.list(lib).stream()
                .map(Path::toString)
                .filter(file -> file.endsWith(".jar"))
                .toList();
        List<String> modules = jars.stream()
                .filter(jar -> jar.matches(".*/pgtremor-(core|programs|transport|producers)-[^/]*"))
                .toList();
        List<String> arguments =
                new ArrayList<>(List.of("--multi-release", "17", "--missing-deps", "-cp", String.join(":", jars)));
        arguments.addAll(modules);
        StringWriter missing = new StringWriter();

        int status = ToolProvider.findFirst("jdeps")
                .orElseThrow()
                .run(new PrintWriter(missing), new PrintWriter(missing), arguments.toArray(String[]::new));

        assertThat(modules).hasSize(4);
        // Annotations of nullness need not be there at run time.
        assertThat(missing.toString().lines())
                .noneMatch(line -> line.matches("\\s+dev\\.pgtremor.*-> (?!org\\.jspecify).*not found"));
        assertThat(status).as(missing.toString()).isZero();
    }

    @Test
    void itHoldsAllThatItsComposeFileNeedsAndRunsWithoutTheCheckout(@TempDir Path folder) throws IOException {
        String tarball = System.getProperty("pgtremor.package");
        Assumptions.assumeTrue(tarball != null, "a quick build makes no package");
        Programs.run(new ProcessBuilder("tar", "-xzf", tarball, "-C", folder.toString()))
                .orFail("unpack it");
        Path root = Folders.list(folder).get(0);

        assertThat(Folders.list(folder))
                .containsExactly(
                        folder.resolve(Path.of(tarball).getFileName().toString().replace(".tar.gz", "")));
        assertThat(root.resolve("LICENSE")).content().contains("Apache License");
        for (JsonNode service : ComposeFile.yaml("docker-compose.yml").get("services")) {
            assertThat(root.resolve(service.at("/build/dockerfile").asText("docker-compose.yml")))
                    .exists();
            ComposeFile.words(service.path("volumes")).stream()
                    .filter(volume -> volume.startsWith("./"))
                    .forEach(volume -> assertThat(root.resolve(volume.substring(0, volume.indexOf(':'))))
                            .exists());
        }
        assertThat(Programs.run(new ProcessBuilder(
                                "bash",
                                "-c",
                                // The real compopt works only while a terminal is completing a line.
                                "compopt() { :; }; . \"$0\"; COMP_WORDS=(pgtremor runs del); COMP_CWORD=2;"
                                        + " COMP_LINE='pgtremor runs del'; _complete_pgtremor; echo \"${COMPREPLY[@]}\"",
                                root.resolve("share/bash-completion/completions/pgtremor")
                                        .toString()))
                        .output())
                .isEqualTo("delete\n");

        Files.writeString(folder.resolve("run.log"), Recordings.text("faults/select-faults.log"));
        ProcessBuilder analyze = new ProcessBuilder(root.resolve("bin/pgtremor").toString(), "analyze", "run.log")
                .directory(folder.toFile());
        analyze.environment().put("PGTREMOR_HOME", folder.resolve("home").toString());
        // Where no cache can be made, as for a user without a home folder.
        analyze.environment().put("XDG_CACHE_HOME", "/dev/null");
        assertThat(Programs.run(analyze).orFail("analyze")).contains("spike at 31-32 s");
        Path built = Path.of(System.getProperty("pgtremor.launcher")).resolveSibling("../lib/stack");
        assertThat(root.resolve("lib/stack").toFile().list())
                .containsExactlyInAnyOrder(built.toFile().list());
    }
}

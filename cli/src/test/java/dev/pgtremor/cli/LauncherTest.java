package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher at the top of the checkout, in a small checkout of its own whose "mvn" only counts its calls. */
class LauncherTest {
    @TempDir
    Path folder;

    @Test
    void itBuildsOnlyWhenSourcesChangedWorksThroughALinkAndExecs() throws IOException {
        Path root = folder.resolve("my checkout");
        for (String file : List.of("pom.xml", "core/pom.xml", "core/src/main/A.java", "cli/src/assembly/app.xml")) {
            script(root.resolve(file), "");
        }
        script(root.resolve("cli/src/bin/pgtremor"), "echo \"$$ $PWD $1\"");
        script(
                folder.resolve("tools/mvn"),
                "echo built >>builds; mkdir -p cli/target/app; cp -R cli/src/bin cli/target/app");
        Files.copy(Path.of("../pgtremor"), root.resolve("pgtremor"), StandardCopyOption.COPY_ATTRIBUTES);
        Path link = Files.createSymbolicLink(folder.resolve("tools/link"), Path.of("../my checkout/pgtremor"));

        launch(link);
        launch(link);
        assertThat(Files.readAllLines(root.resolve("builds"))).hasSize(1);

        Files.delete(root.resolve("core/src/main/A.java"));
        Files.setLastModifiedTime(
                root.resolve("core/src/main"), FileTime.from(Instant.now().plusSeconds(5)));
        launch(link);
        assertThat(Files.readAllLines(root.resolve("builds"))).hasSize(2);
    }

    private void launch(Path link) throws IOException {
        ProcessBuilder launcher = new ProcessBuilder(link.toString(), "two words").directory(folder.toFile());
        launcher.environment().merge("PATH", folder + "/tools:", (path, tools) -> tools + path);
        Process process = launcher.start();

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .isEqualTo(process.pid() + " " + folder.toRealPath() + " two words\n");
    }

    private static void script(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(
                Files.writeString(file, "#!/bin/sh\n" + body + "\n"), PosixFilePermissions.fromString("rwx------"));
    }
}

package dev.pgtremor.cli.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellCommandTest {
    @Test
    void aShellReadsAWrappedCommandAsTheSameWords(@TempDir Path folder) throws IOException {
        List<String> words = List.of(
                "-c",
                "SELECT 'it''s', \"$HOME\" -- `true` \\ *",
                "",
                "two\nlines\tand a 'tab'",
                "/a/long/path".repeat(20),
                "'".repeat(50),
                "größer",
                "-T",
                "60");
        String text = ShellCommand.wrapped(
                Stream.concat(Stream.of("printf", "%s\\0"), words.stream()).toList());

        Process shell = new ProcessBuilder(
                        "bash",
                        Files.writeString(folder.resolve("pasted"), text).toString())
                .start();

        assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8)).isEqualTo(String.join("\0", words) + "\0");
        assertThat(text.lines()).allMatch(line -> line.length() <= 72);
    }

    @Test
    void anOptionStaysOnTheLineOfItsValue() {
        assertThat(ShellCommand.wrapped(List.of("pgbench", "x".repeat(55), "-M", "prepared")))
                .endsWith(" \\\n    -M prepared\n");
    }
}

package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the output and the exit status of every command that needs no pipeline.
 *
 * <p>Each golden file is the transcript of a {@link ShellSession}. To add a case, add its {@code $} line. With
 * {@code -Dgolden.update} the files are written again, and their diff shows what users will see change.
 */
class GoldenTest {
    static final Path FOLDER = Path.of("src/test/resources/golden");
    private static final TimeZone MACHINES_ZONE = TimeZone.getDefault();

    @BeforeAll
    static void printTimesInUtc() {
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    }

    @AfterAll
    static void restoreTheZone() {
        TimeZone.setDefault(MACHINES_ZONE);
    }

    static List<Path> goldenFiles() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("goldenFiles")
    void commandsPrintWhatTheGoldenFileHolds(Path golden, @TempDir Path home) throws Exception {
        List<String> commands = Files.readAllLines(golden).stream()
                .filter(line -> line.startsWith(ShellSession.PROMPT))
                .map(line -> line.substring(ShellSession.PROMPT.length()))
                .toList();

        String transcript = new ShellSession(home).transcriptOf(commands);

        if (System.getProperty("golden.update") != null) {
            Files.writeString(golden, transcript);
        }
        assertThat(commands).isNotEmpty();
        assertThat(Files.writeString(home.resolve("transcript"), transcript)).hasSameTextualContentAs(golden);
    }
}

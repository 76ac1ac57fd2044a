package dev.pgtremor.producers.serverlog;

import static dev.pgtremor.producers.serverlog.FollowedLog.START_MS;
import static dev.pgtremor.producers.serverlog.FollowedLog.append;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.producers.sampling.Ticker;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerLogFollowerTest {
    @TempDir
    Path folder;

    @Test
    void aRenamedFileIsReadOnBesideItsSuccessorAndThePastIsNot() throws IOException {
        Path file = append(folder.resolve("pg.log"), entry("past"));
        try (FollowedLog log = new FollowedLog(file)) {
            append(file, entry("a"));
            Path old = Files.move(file, folder.resolve("pg.log.1"));
            assertThat(log.messages()).isEqualTo(messages("a"));

            append(old, entry("b"));
            append(file, entry("c"));
            assertThat(log.messages()).containsExactlyInAnyOrderElementsOf(messages("b", "c"));

            for (int i = 0; i < 10; i++) {
                Files.delete(file);
                append(file, entry("d" + i));
                assertThat(log.messages()).isEqualTo(messages("d" + i));
            }
            assertThat(log.warnings).isEmpty();
        }
    }

    @Test
    void whatWasWrittenJustBeforeATruncationIsReadFromTheCopyUnlessThatIsAnOlderOne() throws IOException {
        Path file = append(folder.resolve("server.log"), "LOG:  checkpoint starting: past\n");
        try (FollowedLog log = new FollowedLog(file)) {
            Files.copy(append(file, "LOG:  checkpoint starting: before\n"), folder.resolve("server.log.1"));
            Files.writeString(file, "LOG:  checkpoint starting: next\n");
            assertThat(log.messages()).containsExactly("checkpoint starting: before", "checkpoint starting: next");

            Files.writeString(file, "LOG:  checkpoint starting: last\n");
            assertThat(log.messages()).containsExactly("checkpoint starting: last");
        }
    }

    @Test
    void aTruncatedFileIsReadFromItsStartAlsoIfItHasGrownPastItsOldEnd() throws IOException {
        Path file = append(folder.resolve("pg.log"), entry("the long past"));
        try (FollowedLog log = new FollowedLog(file)) {
            Files.writeString(file, entry("a"));
            assertThat(log.messages()).isEqualTo(messages("a"));

            Files.writeString(file, entry("b") + entry("c"));
            assertThat(log.messages()).isEqualTo(messages("b", "c"));

            // A writer that does not append goes on at its old place.
            try (RandomAccessFile writer = new RandomAccessFile(file.toFile(), "rw")) {
                writer.setLength(0);
                writer.setLength(2L * Tail.LARGEST_BACKLOG);
            }
            append(file, entry("d"));
            assertThat(log.messages()).isEqualTo(messages("d"));
            assertThat(log.warnings).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "postgresql-2026-03-01_115959.log, postgresql-2026-03-01_120001.log, postgresql-2026-03-01_120001.csv",
        "pg15-20260228.log, pg15-20260301.log, pg16-20260301.log",
        "postgresql-Sat.log, postgresql-Sun.log, postgresql-Sun.log.1",
        "server.1772366399, server.1772366401, other.1772366401"
    })
    void aNameWithALaterDateIsFollowedAndNoOther(String first, String next, String other) throws IOException {
        try (FollowedLog log = new FollowedLog(append(folder.resolve(first), entry("past")))) {
            append(folder.resolve(next), entry("a"));
            append(folder.resolve(other), entry("other"));

            assertThat(log.messages()).isEqualTo(messages("a"));
        }
    }

    @Test
    void anotherClustersLogIsNotFollowed() throws IOException {
        try (FollowedLog log = new FollowedLog(append(folder.resolve("postgresql-15-main.log"), ""))) {
            append(folder.resolve("postgresql-16-main.log"), entry("other"));

            assertThat(log.messages()).isEmpty();
        }
    }

    @Test
    void lastWeeksFilesGiveOnlyWhatIsNewAndManyRotationsBetweenTwoLooksLoseNothing() throws IOException {
        Path appended = append(folder.resolve("pg-Mon.log"), entry("past"));
        Path truncated = append(folder.resolve("pg-Tue.log"), entry("the long past"));
        try (FollowedLog log = new FollowedLog(append(folder.resolve("pg-Wed.log"), entry("past")))) {
            append(appended, entry("a"));
            Files.writeString(truncated, entry("b") + entry("c"));
            for (String day : List.of("Thu", "Fri", "Sat", "Sun")) {
                append(folder.resolve("pg-" + day + ".log"), entry(day));
            }

            assertThat(log.messages())
                    .containsExactlyInAnyOrderElementsOf(messages("a", "b", "c", "Thu", "Fri", "Sat", "Sun"));
            assertThat(log.messages()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"''", "log", "log/pg-11.log"})
    void theServersOwnListLeadsToAnyName(String given) throws IOException {
        append(Files.createDirectory(folder.resolve("log")).resolve("pg-11.log"), entry("past"));
        Files.writeString(folder.resolve("current_logfiles"), "stderr log/pg-11.log\n");
        try (FollowedLog log = new FollowedLog(folder.resolve(given))) {
            append(folder.resolve("log/pg-12.log"), entry("a"));
            Files.writeString(folder.resolve("current_logfiles"), "stderr log/pg-12.log\n");

            assertThat(log.messages()).isEqualTo(messages("a"));
        }
    }

    /** The look before was at 12:00:00 UTC, and this one is five seconds later. */
    @ParameterizedTest
    @CsvSource({
        "2026-03-01 12:00:01.250 UTC, 1250",
        "2026-03-01 17:30:01.250 IST, 1250",
        "2026-03-01 17:45:01.250 +0545, 1250",
        "2026-03-01 02:00:01.250 HST, 1250",
        "1772366401.250, 1250",
        "2026-03-01 11:58:00 UTC 2026-03-01 12:00:01.250 UTC, 1250",
        "2026-03-01 13:00:02 CET, 2999",
        "2026-03-01 12:00:05 UTC, 5000",
        "2026-03-01 12:03:00.000 UTC, 5000",
        "2026-03-01 11:57:00.000 UTC, 5000",
        "2020-03-01 12:00:01.250 UTC, 5000",
        "2026-13-41 12:00:01.250 UTC, 5000",
        "no stamp, 5000"
    })
    void anEntryHasTheTimeOfItsStampUnlessThatCannotBeRight(String prefix, long ms) throws IOException {
        Path file = append(folder.resolve("pg.log"), "");
        try (FollowedLog log = new FollowedLog(file)) {
            append(file, prefix + " " + entry("a"));
            log.look(5000);

            assertThat(log.look(100)).extracting(Ticker.Taken::timeMs).containsExactly(START_MS + ms);
        }
    }

    @Test
    void aFloodIsBoundedAndCountedAndHidesNoOtherKind() throws IOException {
        Path file = append(folder.resolve("pg.log"), "");
        try (FollowedLog log = new FollowedLog(file)) {
            List<Ticker.Taken> taken = new ArrayList<>();
            for (int look = 0; look < 100; look++) {
                append(file, "ERROR:  deadlock detected\n".repeat(100));
                taken.addAll(log.look(100));
            }
            append(file, entry("a") + "PANIC:  out of memory\n");
            List<ServerLog> entries = new ArrayList<>(FollowedLog.entries(taken));
            entries.addAll(log.entries());

            assertThat(taken).extracting(Ticker.Taken::timeMs).doesNotHaveDuplicates();
            assertThat(entries)
                    .hasSizeBetween(35, 45)
                    .extracting(ServerLog::severity)
                    .contains("LOG", "PANIC");
            assertThat(entries.stream()
                            .filter(entry -> entry.severity().equals("ERROR"))
                            .mapToLong(entry -> requireNonNullElse(entry.omitted(), 1L))
                            .sum())
                    .isEqualTo(10_000);
        }
    }

    @Test
    void aMissingLogIsOneWarningAndIsReadOnceItAppears() throws IOException {
        Path file = folder.resolve("later/pg.log");
        try (FollowedLog log = new FollowedLog(file)) {
            assertThat(log.messages()).isEmpty();
            Files.createDirectory(folder.resolve("later"));
            append(file, entry("a"));

            assertThat(log.messages()).isEqualTo(messages("a"));
            assertThat(log.warnings).singleElement().asString().contains(file.toString(), "does not exist");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'GET / 200', none of PostgreSQL's forms",
        "'LOG:  Checkpoint beginnt: wal|FEHLER:  Verklemmung (Deadlock) entdeckt', not in English",
    })
    void aLogThatIsNotUnderstoodIsOneWarningWhetherItWasThereOrComesLater(String lines, String warning)
            throws IOException {
        Path file = append(folder.resolve("pg.log"), "");
        for (int warningsAtFirst = 0; warningsAtFirst <= 1; warningsAtFirst++) {
            try (FollowedLog log = new FollowedLog(file)) {
                assertThat(log.warnings).hasSize(warningsAtFirst);
                append(file, (lines.replace('|', '\n') + "\n").repeat(3));

                assertThat(log.messages()).isEmpty();
                assertThat(log.warnings).singleElement().asString().contains(warning);
            }
        }
    }

    @Test
    void whatIsNoLiveLogFileIsOneWarning() throws IOException {
        Path left = append(
                folder.resolve("start.log"),
                "LOG:  redirecting log output to logging collector process\nHINT:  Future log output will appear in directory \"log\".\n");

        assertThat(warningsOf(left)).singleElement().asString().contains("logs elsewhere");
        assertThat(warningsOf(folder)).singleElement().asString().contains("is a folder");
        assertThat(warningsOf(Path.of("/dev/null"))).singleElement().asString().contains("not a regular file");
        assertThat(warningsOf(left.resolve("x"))).singleElement().asString().contains("cannot be read");
    }

    private static List<String> warningsOf(Path path) {
        try (FollowedLog log = new FollowedLog(path)) {
            assertThat(log.entries()).isEmpty();
            return log.warnings;
        }
    }

    private static String entry(String reason) {
        return "LOG:  checkpoint starting: " + reason + "\n";
    }

    private static List<String> messages(String... reasons) {
        return List.of(reasons).stream()
                .map(reason -> "checkpoint starting: " + reason)
                .toList();
    }
}

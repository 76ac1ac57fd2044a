package dev.pgtremor.producers.serverlog;

import static dev.pgtremor.producers.serverlog.FollowedLog.append;
import static dev.pgtremor.producers.serverlog.FollowedLog.entriesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerLog.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The logs are those of real servers, each with its own prefix and time zone, less the entries on the catalogs' vacuums.
 * Each server ran the same statements, whose values all begin with "private".
 */
class LogFormsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"12.log", "12.csv", "15.log", "15.json", "18.log", "18.csv", "18.json"})
    void eachFormAndVersionGivesEveryKindAndNoValue(String name) throws IOException {
        List<ServerLog> entries = entriesOf(folder, saved(name), false);

        assertThat(entries.toString()).doesNotContain("private", "hunter22", "7777", "forged", "update people");
        assertThat(entries).allMatch(entry -> entry.pid() != null && entry.statement() == null);
        assertThat(ofKind(entries, Kind.CHECKPOINT))
                .extracting(entry -> entry.durationMs() != null)
                .containsExactly(false, true);
        assertThat(ofKind(entries, Kind.AUTOVACUUM))
                .isNotEmpty()
                .allMatch(entry -> entry.message().contains("postgres.public.people") && entry.durationMs() != null);
        assertThat(ofKind(entries, Kind.TEMP_FILE)).hasSize(2);
        assertThat(ofKind(entries, Kind.LOCK_WAIT)).hasSize(3).first().satisfies(wait -> {
            assertThat(wait.detail())
                    .startsWith("Process holding the lock: ")
                    .endsWith("while updating tuple (0,2) in relation \"people\"");
            assertThat(wait.durationMs()).isBetween(100.0, 150.0);
        });
        assertThat(ofKind(entries, Kind.ERROR))
                .extracting(ServerLog::message)
                .containsExactly(
                        "duplicate key value violates unique constraint \"people_pkey\"",
                        "new row for relation \"people\" violates check constraint \"people_mail_check\"",
                        "invalid input syntax for type integer: ?",
                        "syntax error at or near ?",
                        "unterminated quoted string at or near ?",
                        "invalid input syntax for type json",
                        "relation \"nowhere\" does not exist",
                        Redaction.UNKNOWN_ERROR,
                        "division by zero",
                        "unrecognized role option ?",
                        "smallint out of range",
                        "invalid input syntax for type uuid: ?",
                        "deadlock detected",
                        "canceling statement due to statement timeout",
                        "role \"nobody\" does not exist");
    }

    @ParameterizedTest
    @CsvSource({"18.log, 18.csv", "18.log, 18.json", "15.log, 15.json", "12.log, 12.csv"})
    void theFormsOfOneLogGiveTheSameEntriesAlsoWithQueryText(String plain, String structured) throws IOException {
        List<ServerLog> entries = entriesOf(folder, saved(plain), true);

        assertThat(entries).isEqualTo(entriesOf(folder, saved(structured), true));
        assertThat(entries.toString())
                .contains("Failing row contains (7777, private2)", "update people set id=id\n where", "password ***")
                .doesNotContain("hunter22", "private15", "private16");
    }

    @ParameterizedTest
    @ValueSource(strings = {"12.log", "18.csv", "18.json"})
    void aLogThatComesInPiecesOrFromWindowsGivesTheSameEntries(String name) throws IOException {
        String text = "\uFEFF" + saved(name).replace("\n", "\r\n");
        Path file = append(folder.resolve("pieces"), "");
        List<ServerLog> entries = new ArrayList<>();
        try (FollowedLog log = new FollowedLog(file, true)) {
            Random random = new Random(1);
            for (int from = 0, to; from < text.length(); from = to) {
                to = Math.min(text.length(), from + 1 + random.nextInt(90));
                append(file, text.substring(from, to));
                entries.addAll(FollowedLog.entries(log.look(100)));
            }
            entries.addAll(log.entries());
            assertThat(log.warnings).isEmpty();
        }
        assertThat(entries).isEqualTo(entriesOf(folder, saved(name), true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "4711",
                "postgres",
                "2026-03-01 12:00:00 UTC:10.0.0.1(5):me@db:[7]:",
                "2026-03-01 12:00:00 UTC:  ",
                "2026-03-01 12:00:00.000 UTC,me,db,7,",
                "< 2026-03-01 12:00:00.000 UTC >",
                "{\"app\":\"x\"} ",
                "Mar  1 12:00:00 db postgres[7]: [5-1] "
            })
    void anyPrefixWillDo(String prefix) throws IOException {
        assertThat(entriesOf(
                        folder, prefix + "ERROR:  40P01: deadlock detected\n" + prefix + "STATEMENT:  end\n", true))
                .singleElement()
                .extracting(ServerLog::line)
                .isEqualTo("ERROR: deadlock detected STATEMENT: end");
    }

    @ParameterizedTest
    @ValueSource(strings = {"18.log", "18.csv", "18.json"})
    void atTheEndOfARunTheLastLineNeedsNoLineFeed(String name) throws IOException {
        assertThat(entriesOf(folder, saved(name).strip(), false)).isEqualTo(entriesOf(folder, saved(name), false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"18.log", "18.csv", "18.json"})
    void aHugeStatementIsCutAndCostsNoOtherEntry(String name) throws IOException {
        String huge = saved(name).replace("'private1@x'", "'" + "é".repeat(400_000) + "'");

        assertThat(entriesOf(folder, huge, false)).isEqualTo(entriesOf(folder, saved(name), false));
        assertThat(entriesOf(folder, huge, true).toString()).hasSizeLessThan(20_000);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "value \"99999\" is out of range for type smallint | value ?",
                "date/time field value out of range: 2020-13-01 | date/time field value out of range: ?",
                "invalid value for parameter \"work_mem\": \"x\" | invalid value for parameter \"work_mem\": ?",
                "invalid input syntax for type date: table \"x\" | invalid input syntax for type date: ?",
                "cannot pay 1234.50 | cannot pay ?",
                "could not extend file \"base/5/7\": No space left on device | could not extend file \"base/5/7\": No space left on device",
                "could not serialize access due to concurrent update | could not serialize access due to concurrent update",
                "password authentication failed for user \"me\" | password authentication failed for user \"me\"",
                "too many connections for role \"me\" | too many connections for role \"me\"",
                "Smith is overdrawn | " + Redaction.UNKNOWN_ERROR
            })
    void anErrorKeepsItsNamesAndLosesItsValues(String message, String kept) throws IOException {
        assertThat(entriesOf(folder, "ERROR:  " + message + "\n", false))
                .extracting(ServerLog::message)
                .containsExactly(kept);
    }

    @Test
    void aCrashIsAnErrorWithoutItsStatementAndACancelledVacuumNamesItsTable() throws IOException {
        String log = """
                LOG:  server process (PID 7) was terminated by signal 9: Killed
                DETAIL:  Failed process was running: select 'private'
                LOG:  background worker "logical replication launcher" (PID 8) exited with exit code 1
                ERROR:  canceling autovacuum task
                CONTEXT:  automatic vacuum of table "db.public.t"
                ERROR:  cannot bill Smith
                CONTEXT:  PL/pgSQL function bill() line 3 at RAISE
                """;

        assertThat(entriesOf(folder, log, false))
                .extracting(entry -> entry.kind().label() + " " + entry.line())
                .containsExactly(
                        "error LOG: server process (PID 7) was terminated by signal 9: Killed",
                        "autovacuum ERROR: canceling autovacuum task DETAIL: automatic vacuum of table \"db.public.t\"",
                        "error ERROR: " + Redaction.UNKNOWN_ERROR);
    }

    @Test
    void secretsStayHiddenWithQueryText() throws IOException {
        String log = """
                ERROR:  syntax error at or near "'hunter22'"
                DETAIL:  it was s3same
                STATEMENT:  alter role me passwor x password 'hunter22'
                """;

        assertThat(entriesOf(folder, log, true).toString())
                .contains("alter role me")
                .doesNotContain("hunter22", "s3same");
    }

    private static List<ServerLog> ofKind(List<ServerLog> entries, Kind kind) {
        return entries.stream().filter(entry -> entry.kind() == kind).toList();
    }

    private static String saved(String name) throws IOException {
        try (InputStream in = requireNonNull(LogFormsTest.class.getResourceAsStream("/server-logs/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}

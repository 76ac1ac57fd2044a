package dev.pgtremor.producers.serverlog;

import dev.pgtremor.core.events.ServerLog.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows the messages of PostgreSQL 12 to 18 that become events. */
final class Classifier {
    static final Set<String> SEVERITIES =
            Set.of("DEBUG", "INFO", "NOTICE", "WARNING", "LOG", "ERROR", "FATAL", "PANIC");

    private static final Set<String> ERRORS = Set.of("ERROR", "FATAL", "PANIC");

    /** How the messages of the severity LOG begin. */
    private static final List<Map.Entry<Kind, Pattern>> LOGGED = List.of(
            Map.entry(
                    Kind.CHECKPOINT,
                    Pattern.compile(
                            "(?:checkpoint|restartpoint) (?:starting|complete):|checkpoints are occurring too frequently")),
            Map.entry(
                    Kind.AUTOVACUUM,
                    Pattern.compile(
                            "automatic (?:aggressive )?(?:vacuum|analyze) (?:to prevent wraparound )?of table \""
                                    + "|skipping (?:vacuum|analyze) of \"")),
            Map.entry(
                    Kind.LOCK_WAIT,
                    Pattern.compile("process \\d+ (?:still waiting for|acquired|failed to acquire|could not obtain"
                            + "|avoided deadlock for|detected deadlock while waiting for) \\w+Lock on ")),
            Map.entry(Kind.TEMP_FILE, Pattern.compile("temporary file: path \"")),
            Map.entry(
                    Kind.ERROR,
                    Pattern.compile("[\\w \"]{1,80} \\(PID \\d+\\) was terminated by "
                            + "|(?:server process|client backend) \\(PID \\d+\\) exited with exit code")));

    private static final Pattern DURATION =
            Pattern.compile("(?:total=|elapsed:? )(?<s>\\d{1,9}\\.\\d+) s| after (?<ms>\\d{1,12}\\.\\d+) ms$");

    private Classifier() {}

    /** Whether an entry is in a language whose messages are unknown here. */
    static boolean isForeign(Entry entry) {
        return !SEVERITIES.contains(entry.severity());
    }

    static Optional<Kind> kind(Entry entry) {
        if (ERRORS.contains(entry.severity())) {
            return Optional.of(entry.message().equals("canceling autovacuum task") ? Kind.AUTOVACUUM : Kind.ERROR);
        }
        if (entry.severity().equals("LOG")) {
            for (Map.Entry<Kind, Pattern> known : LOGGED) {
                if (known.getValue().matcher(entry.message()).lookingAt()) {
                    return Optional.of(known.getKey());
                }
            }
        }
        return Optional.empty();
    }

    /** For how long the checkpoint, the vacuum or the wait had gone on. */
    static @Nullable Double durationMs(Kind kind, Entry entry) {
        Matcher found = DURATION.matcher(entry.message());
        if (kind == Kind.ERROR || !found.find()) {
            return null;
        }
        return found.group("ms") != null
                ? Double.parseDouble(found.group("ms"))
                : Math.rint(Double.parseDouble(found.group("s")) * 1000);
    }
}

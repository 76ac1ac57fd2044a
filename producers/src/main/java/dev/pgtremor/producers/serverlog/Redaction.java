package dev.pgtremor.producers.serverlog;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerLog.Kind;
import dev.pgtremor.core.output.Secrets;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how much of an entry is kept. Statements and values also stand in its detail, its context and an error's
 * message, so without query text only what is known to be the server's own wording, or an object's name, is kept.
 */
final class Redaction {
    static final String UNKNOWN_ERROR = "a message that may hold values; --query-text records it";

    /** An autovacuum's report fits, unless its table has many indexes. */
    private static final int LONGEST = 2000;

    private static final String LEFT_OUT = "?";

    /** The lines of a detail that hold nothing but process ids and locks. The statements come after them. */
    private static final Pattern PLAIN_DETAIL = Pattern.compile(
            "Process(?:es)? holding the lock: [\\d, ]*\\. Wait queue: [\\d, ]*\\."
                    + "|Process \\d+ waits for \\w+ on [\\w (),/\\[\\]]+; blocked by process \\d+\\.|Reason code: [\\w ,]+\\.");

    /** The first line of a context, where it names the table. */
    private static final Pattern PLAIN_CONTEXT = Pattern.compile(
            "while [a-z ]+ (?:\\(\\d+,\\d+\\)|\\d+)[a-z ]* relation \"[^\"]*\"|automatic (?:vacuum|analyze) of table \"[^\"]*\"");

    /** The context of an error whose words are a function's own. */
    private static final Pattern RAISED = Pattern.compile("(?m) at (?:RAISE|ASSERT)$|^(?:PL/(?!pgSQL)|Traceback)");

    /** How the server's own errors begin. A terse log does not show whether a function raised one. */
    private static final Pattern OWN_WORDING = Pattern.compile("(?:could not|cannot|canceling|terminating|deadlock"
            + "|duplicate|invalid|syntax error|unterminated|unrecognized|unexpected|unsupported|permission denied"
            + "|must be|out of|too many|sorry,|remaining connection|connection (?:to|requires)|the database system"
            + "|current transaction|division by zero|no (?:pg_hba|partition|unpinned|such)|new row|null value|value "
            + "|(?:insert or update|update or delete) on|conflicting key|malformed|numeric field|date/time|stack depth"
            + "|more than one row|temporary file size|snapshot too old|prepared statement|bind message|cached plan"
            + "|cache lookup|tuple (?:concurrently|to be)|requested WAL|index row|number of|operator (?:does|is)"
            + "|function \\S+\\(|(?:[\\w-]+ ){1,3}(?:out of range|authentication failed)"
            + "|(?:relation|column|table|index|role|database|schema|type|sequence|constraint|extension|portal) \")");

    /** A quotation after one of these words is a name. */
    private static final Pattern NAME =
            Pattern.compile("(?<=\\b(?:relation|column|table|index|role|user|database|schema"
                    + "|type|sequence|constraint|extension|portal|statement|parameter|file|segment|slot|host|encoding) )"
                    + "\"[^\"\\n]{0,200}\"(?=$|[ ,:])");

    /** A value begins at a quote, after a colon or in brackets. There is no telling where it ends. */
    private static final Pattern VALUE = Pattern.compile("[\"']|(?<=: )|(?<= )\\(");

    /** The system's reason for a failure, as strerror words it. */
    private static final Pattern SYSTEM_FAILURE = Pattern.compile(
            "could not (?:open|read|write|extend|fsync|fdatasync|resize|access|create|send|receive) [^:]*: [A-Z][a-z /]+");

    private static final Pattern NUMBER = Pattern.compile("(?<![\\w.])-?\\d[\\w.+-]*");

    private final boolean queryText;
    private final Secrets secrets;

    Redaction(boolean queryText, Secrets secrets) {
        this.queryText = queryText;
        this.secrets = secrets;
    }

    ServerLog apply(Kind kind, Entry entry) {
        // A syntax error quotes a password without the word that shows it to be one.
        Secrets statements = queryText ? new Secrets(List.of(cut(entry.statement(), 4 * LONGEST)), null) : Secrets.NONE;
        UnaryOperator<String> shown = text -> cut(statements.hide(secrets.hide(cut(text, 4 * LONGEST))), LONGEST);
        Stream<String> detail = queryText
                ? Stream.of(entry.detail(), entry.context())
                : Stream.concat(
                        entry.detail().lines().takeWhile(PLAIN_DETAIL.asMatchPredicate()),
                        entry.context().lines().limit(1).filter(PLAIN_CONTEXT.asMatchPredicate()));
        boolean plain = queryText || kind != Kind.ERROR || entry.severity().equals("LOG");
        return new ServerLog(
                kind,
                entry.severity(),
                shown.apply(plain ? entry.message() : withoutValues(entry)),
                orNull(shown.apply(detail.filter(part -> !part.isEmpty()).collect(joining("\n")))),
                queryText ? orNull(shown.apply(entry.statement())) : null,
                entry.pid(),
                Classifier.durationMs(kind, entry),
                null);
    }

    private static String withoutValues(Entry entry) {
        String message = cut(entry.message(), LONGEST);
        if (entry.sqlState().startsWith("P0")
                || RAISED.matcher(entry.context()).find()
                || !OWN_WORDING.matcher(message).lookingAt()) {
            return UNKNOWN_ERROR;
        }
        StringBuilder kept = new StringBuilder();
        Matcher value = VALUE.matcher(message);
        Matcher name = NAME.matcher(message).useTransparentBounds(true);
        int from = 0;
        while (value.find(from)) {
            kept.append(withoutNumbers(message.substring(from, value.start())));
            boolean afterColon = message.startsWith(": ", value.start() - 2);
            if (afterColon && SYSTEM_FAILURE.matcher(message).matches()) {
                return kept.append(message.substring(value.start())).toString();
            }
            if (afterColon || !name.region(value.start(), message.length()).lookingAt()) {
                return kept.append(LEFT_OUT).toString();
            }
            kept.append(name.group());
            from = name.end();
        }
        return kept.append(withoutNumbers(message.substring(from))).toString();
    }

    private static String withoutNumbers(String words) {
        return NUMBER.matcher(words).replaceAll(LEFT_OUT);
    }

    private static String cut(String text, int longest) {
        return text.length() <= longest
                ? text
                : text.substring(0, longest - (Character.isLowSurrogate(text.charAt(longest - 1)) ? 2 : 1)) + "…";
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}

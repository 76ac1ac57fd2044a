package dev.pgtremor.producers.serverlog;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The plain log, with any log_line_prefix. Each part of an entry is a line with a label, a colon and two spaces, and the
 * server puts a tab before each further line of a part. So a statement cannot pass for an entry.
 */
final class StderrForm implements LogForm {
    private static final String AFTER_LABEL = ":  ";
    private static final Set<String> PARTS =
            Set.of("DETAIL", "HINT", "QUERY", "CONTEXT", "LOCATION", "BACKTRACE", "STATEMENT");

    /** A prefix may end in any character. */
    private static final Pattern LABEL =
            Pattern.compile("(?:" + String.join("|", Classifier.SEVERITIES) + "|" + String.join("|", PARTS) + ")$");

    private static final Pattern FOREIGN_LABEL = Pattern.compile("[\\p{Lu}\\p{Lo}]{2,}$");

    private static final int LONGEST_LABEL = 20;
    private static final Pattern PID = Pattern.compile("\\[(\\d{1,9})]");

    /** Under log_error_verbosity = verbose, a message begins with its SQLSTATE. */
    private static final Pattern SQL_STATE = Pattern.compile("([0-9A-Z]{5}): ");
    /** The other forms keep the place of an error in a field of its own. */
    private static final String POSITION = " at character ";

    private final Map<String, StringBuilder> parts = new HashMap<>();
    private @Nullable StringBuilder lastPart;
    private @Nullable Reading begun;
    private String prefix = "";
    private String severity = "";

    @Override
    public boolean begins(String line) {
        Matcher label = label(line, LABEL);
        return label != null && Classifier.SEVERITIES.contains(label.group());
    }

    @Override
    public void line(String line, Reading reading, Consumer<Entry> entries) {
        if (line.startsWith("\t")) {
            if (lastPart != null && lastPart.length() < LONGEST) {
                lastPart.append('\n').append(line, 1, line.length());
            }
            return;
        }
        Matcher known = label(line, LABEL);
        Matcher label = known != null ? known : label(line, FOREIGN_LABEL);
        if (label == null) {
            // A program that the server runs, such as archive_command, writes here too.
            lastPart = null;
            return;
        }
        if (!PARTS.contains(label.group())) {
            flush(entries);
            begun = reading;
            prefix = line.substring(0, label.start());
            severity = label.group();
        }
        lastPart = new StringBuilder(line.substring(label.end() + AFTER_LABEL.length()));
        parts.putIfAbsent(label.group(), lastPart);
    }

    @Override
    public void flush(Consumer<Entry> entries) {
        if (begun != null) {
            String message = part(severity);
            int position = message.lastIndexOf(POSITION);
            if (position >= 0 && message.substring(position + POSITION.length()).matches("\\d+")) {
                message = message.substring(0, position);
            }
            Matcher state = SQL_STATE.matcher(message);
            boolean verbose = state.lookingAt();
            Matcher pid = PID.matcher(prefix);
            entries.accept(new Entry(
                    prefix,
                    begun,
                    pid.find() ? Integer.valueOf(pid.group(1)) : null,
                    severity,
                    verbose ? state.group(1) : "",
                    verbose ? message.substring(state.end()) : message,
                    part("DETAIL"),
                    part("CONTEXT"),
                    part("STATEMENT")));
        }
        begun = null;
        lastPart = null;
        parts.clear();
    }

    private String part(String label) {
        return parts.containsKey(label) ? parts.get(label).toString() : "";
    }

    private static @Nullable Matcher label(String line, Pattern labels) {
        if (line.startsWith("\t")) {
            return null;
        }
        for (int end = line.indexOf(AFTER_LABEL); end >= 0; end = line.indexOf(AFTER_LABEL, end + 1)) {
            Matcher label = labels.matcher(line).region(Math.max(0, end - LONGEST_LABEL), end);
            if (label.find()) {
                return label;
            }
        }
        return null;
    }
}

package dev.pgtremor.producers.serverlog;

import dev.pgtremor.core.tables.Csv;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** csvlog. Later versions of PostgreSQL only add columns at the end. An entry goes on for as long as a quote is open. */
final class CsvForm implements LogForm {
    private static final String TEXT = "(?:\"[^\"]*+\")*+";

    /** The time, the role, the database, the process, the client's address, the session and the line's number. */
    private static final Pattern START = Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d{3} [^,]*+,"
            + TEXT + "," + TEXT + ",\\d{0,9}+," + TEXT + ",\\p{XDigit}++\\.\\p{XDigit}++,\\d++,");

    private static final int TIME = 0;
    private static final int PID = 3;
    private static final int SEVERITY = 11;
    private static final int SQL_STATE = 12;
    private static final int MESSAGE = 13;
    private static final int DETAIL = 14;
    private static final int CONTEXT = 18;
    private static final int STATEMENT = 19;

    private final StringBuilder text = new StringBuilder();
    private @Nullable Reading begun;
    private boolean quoteOpen;

    @Override
    public boolean begins(String line) {
        return START.matcher(line).lookingAt();
    }

    @Override
    public void line(String line, Reading reading, Consumer<Entry> entries) {
        if (begun == null) {
            if (!begins(line)) {
                return;
            }
            begun = reading;
        } else {
            text.append('\n');
        }
        text.append(line);
        for (int at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) {
            quoteOpen = !quoteOpen;
        }
        // A line that was cut may have lost its closing quote, and a character has up to four bytes.
        if (!quoteOpen || text.length() >= LONGEST / 4) {
            flush(entries);
        }
    }

    /** An entry that was cut short ends here, so that its open quote does not swallow the ones after it. */
    @Override
    public void flush(Consumer<Entry> entries) {
        if (begun == null) {
            return;
        }
        List<String> cells = Csv.cells(text.append(quoteOpen ? "\"" : "").toString(), ',');
        if (cells.size() > MESSAGE) {
            entries.accept(new Entry(
                    cells.get(TIME),
                    begun,
                    cells.get(PID).matches("\\d{1,9}") ? Integer.valueOf(cells.get(PID)) : null,
                    cells.get(SEVERITY),
                    cells.get(SQL_STATE),
                    cells.get(MESSAGE),
                    cell(cells, DETAIL),
                    cell(cells, CONTEXT),
                    cell(cells, STATEMENT)));
        }
        text.setLength(0);
        begun = null;
        quoteOpen = false;
    }

    private static String cell(List<String> cells, int column) {
        return column < cells.size() ? cells.get(column) : "";
    }
}

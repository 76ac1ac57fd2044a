package dev.pgtremor.core.txlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Figures;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one thread's log. The stream may grow: after its end it is asked again.
 *
 * <p>Where files were joined into one, a reader stops at the seam, since what follows is another thread or another run.
 */
public final class LogReader {
    private static final int BUFFER_BYTES = 1 << 15;

    /** The threads of one run begin their logs within this time. */
    private static final long THREADS_APART_US = 3_000_000;

    /** Hears of a doubtful line, by its number. */
    public interface Doubts {
        void about(long line, String message);
    }

    final LogRow row = new LogRow();

    private final InputStream in;
    private final Doubts doubts;
    private final byte[] buffer = new byte[BUFFER_BYTES + QuickRows.OVERRUN];
    private final LogOrder order = new LogOrder();
    private final QuickRows quick = new QuickRows(buffer, order);
    private int position;
    /** Whole lines end here, and the start of a further one at {@link #filled}. */
    private int whole;

    private int filled;
    private long dropped;
    private long line;
    private long rowOffset;
    private long stride;
    private long periodUs;
    private long firstUs;
    private boolean aggregated;
    private boolean holding;
    private boolean atSeam;
    private boolean grows = true;

    public LogReader(InputStream in, Doubts doubts) {
        this.in = in;
        this.doubts = doubts;
    }

    /** For a stream that will not grow, whose last line may then lack its line break. */
    public LogReader ofAWholeFile() {
        grows = false;
        return this;
    }

    /** Whether a text that begins like this is such a log. */
    public static boolean begins(String head) {
        if (head.contains(" tps") || head.startsWith("{\"v\":")) {
            return false;
        }
        List<String> lines = head.lines().filter(text -> !text.isBlank()).toList();
        long rows = lines.stream()
                .filter(text -> PlainRows.read(text, new LogRow()))
                .count();
        return rows > 0 && 2 * rows >= lines.size() - 3;
    }

    /** Whether the reader has stopped at a seam. {@link #crossSeam} goes on from there. */
    public boolean atSeam() {
        return atSeam;
    }

    /** Begins the next piece, and returns the offset in the stream at which it starts. */
    public long crossSeam() {
        row.timeUs -= order.shiftUs;
        order.restart();
        periodUs = 0;
        atSeam = false;
        holding = begin();
        return rowOffset;
    }

    /** Reads up to the next seam or the end, and returns the epoch time of the last row. */
    public long skipPiece() throws IOException {
        LogSums unused = new LogSums();
        while (peek()) {
            addUsual(Long.MAX_VALUE, unused);
        }
        return order.latestUs;
    }

    /** The epoch time of the next row; 0 if there is none. */
    public long nextTimeUs() throws IOException {
        return peek() ? row.timeUs : 0;
    }

    /** Says so if the stream ends within a line, whose last number may be cut short and would still parse. */
    public void finish() {
        if (!atSeam && !new String(buffer, whole, filled - whole, ISO_8859_1).isBlank()) {
            doubts.about(line + 1, "the log is cut off in this line, which was passed over");
            filled = whole;
        }
    }

    /** Whether there is a next row for now, which {@link #row} then holds. */
    boolean peek() throws IOException {
        while (!holding && !atSeam && (position < whole || fill())) {
            line++;
            rowOffset = dropped + position;
            if (readPlainly()) {
                row.timeUs += order.shiftUs;
                holding = follows();
                atSeam = !holding;
            }
        }
        return holding;
    }

    /**
     * If the row lies before an epoch time, takes it and adds it, with those after it that need no closer look. It never
     * has doubts; {@link #peek} goes on where it stops.
     */
    void addUsual(long untilUs, LogSums sums) throws IOException {
        if (!holding || row.timeUs >= untilUs) {
            return;
        }
        holding = false;
        sums.add(row, stride);
        for (boolean usual = !aggregated; usual && (position < whole || fill()); usual = position == whole) {
            long before = sums.rows;
            position = quick.add(position, whole, untilUs, sums);
            line += sums.rows - before;
        }
    }

    /** The span of an aggregate, once two have been seen; else 0. */
    long periodUs() {
        return periodUs;
    }

    /** Null where there are too many to tell apart. */
    @Nullable
    Long clients() {
        return order.clients();
    }

    private boolean begin() {
        aggregated = row.aggregate != null;
        firstUs = row.timeUs;
        return take();
    }

    private boolean take() {
        order.latestUs = row.timeUs;
        stride = aggregated ? 0 : order.stride(row.client, row.number, row.timeUs);
        return true;
    }

    private boolean follows() throws IOException {
        if (order.latestUs == 0) {
            return begin();
        }
        return aggregated == (row.aggregate != null) && (aggregated ? aggregateFollows() : transactionFollows());
    }

    private boolean transactionFollows() throws IOException {
        stride = order.stride(row.client, row.number, row.timeUs);
        if (stride >= 0 || order.isPast(row.client, row.number)) {
            return stride >= 0;
        }
        long stepUs = row.timeUs - order.latestUs;
        long acrossUs = followingUs() - order.latestUs;
        if (acrossUs >= -LogOrder.DISORDER_US && acrossUs < Math.abs(stepUs) / 2) {
            return takeStray(order.latestUs);
        }
        if (stepUs > 0) {
            return stepUs <= LogOrder.LONGEST_SILENCE_US + row.latencyUs && take();
        }
        // Another thread has other clients.
        return order.knows(row.client) && takeAfterStep(order.latestUs);
    }

    /** Empty intervals are written too, so an aggregate log has no gaps. */
    private boolean aggregateFollows() throws IOException {
        long stepUs = row.timeUs - order.latestUs;
        if (periodUs == 0 ? stepUs > 0 && stepUs <= LogOrder.LONGEST_SILENCE_US : stepUs == periodUs) {
            periodUs = stepUs;
            return take();
        }
        long dueUs = order.latestUs + periodUs;
        if (periodUs > 0 && followingUs() == dueUs + periodUs) {
            return takeStray(dueUs);
        }
        // Another thread begins about where this one did.
        return periodUs > 0
                && stepUs < periodUs
                && row.timeUs > firstUs + periodUs + THREADS_APART_US
                && takeAfterStep(dueUs);
    }

    private boolean takeStray(long timeUs) {
        doubts.about(line, "this line's time is out of step with the lines around it, so it was counted with them");
        row.timeUs = timeUs;
        return take();
    }

    private boolean takeAfterStep(long timeUs) {
        doubts.about(
                line,
                "the clock steps back by " + Figures.rounded((double) (timeUs - row.timeUs) / 1e6)
                        + " s here, so the later lines were moved by as much");
        order.shiftUs += timeUs - row.timeUs;
        row.timeUs = timeUs;
        return take();
    }

    /** The time of the line after the row; 0 if there is none for now, or it is no row. */
    private long followingUs() throws IOException {
        LogRow next = new LogRow();
        return (position < whole || fill()) && PlainRows.read(textUpTo(lineEnd()), next)
                ? next.timeUs + order.shiftUs
                : 0;
    }

    private int lineEnd() {
        int end = position;
        while (buffer[end] != '\n' && buffer[end] != '\r') {
            end++;
        }
        return end;
    }

    private String textUpTo(int end) {
        return new String(buffer, position, end - position, UTF_8)
                .replace("\ufeff", "")
                .replace('\ufffd', ' ');
    }

    private boolean readPlainly() {
        int end = lineEnd();
        String text = textUpTo(end);
        position = buffer[end] == '\r' && end + 1 < whole && buffer[end + 1] == '\n' ? end + 2 : end + 1;
        boolean read = PlainRows.read(text, row);
        if (!read && text.chars().anyMatch(Character::isDigit)) {
            doubts.about(
                    line,
                    "this is no line of a pgbench log, and was passed over: "
                            + text.substring(0, Math.min(text.length(), 100)).strip());
        }
        return read;
    }

    private boolean fill() throws IOException {
        System.arraycopy(buffer, whole, buffer, 0, filled - whole);
        dropped += whole;
        filled -= whole;
        position = 0;
        whole = 0;
        while (whole == 0) {
            if (filled == BUFFER_BYTES) {
                throw new IOException("line " + (line + 1) + " is longer than " + BUFFER_BYTES
                        + " bytes, which no line of a pgbench log is");
            }
            int count = in.read(buffer, filled, BUFFER_BYTES - filled);
            if (count <= 0) {
                return !grows && endLastLine();
            }
            filled += count;
            // A return at the very end may be the first half of a line break.
            whole = buffer[filled - 1] == '\r' ? filled - 1 : filled;
            while (whole > 0 && buffer[whole - 1] != '\n' && buffer[whole - 1] != '\r') {
                whole--;
            }
        }
        return true;
    }

    /** A line that was cut off has fewer columns than the one before, or an earlier time. */
    private boolean endLastLine() {
        LogRow last = new LogRow();
        if (!PlainRows.read(new String(buffer, 0, filled, UTF_8), last)
                || (order.latestUs != 0
                        && (last.timeUs + order.shiftUs < order.latestUs
                                || last.furtherColumns() != row.furtherColumns()))) {
            return false;
        }
        buffer[filled++] = '\n';
        whole = filled;
        return true;
    }
}

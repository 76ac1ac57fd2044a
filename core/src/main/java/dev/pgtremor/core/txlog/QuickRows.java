package dev.pgtremor.core.txlog;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Sums transactions' lines exactly as pgbench writes them, eight digits at a time and without allocating. Whatever it
 * does not take goes to {@link PlainRows}, and a property test holds the two equal.
 *
 * <p>It is one loop, since handing rows from step to step costs half as much again. The widths that seldom change are
 * taken from an earlier line and only checked, so that the processor need not wait for one column to find the next.
 * The launcher names this class, to have it compiled early.
 */
final class QuickRows {
    /** It reads up to this far beyond a line break. */
    static final int OVERRUN = 64;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long[] POWERS_OF_TEN = {1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000};

    private final byte[] bytes;
    private final LogOrder order;

    private int numberDigits;
    private int scriptDigits;
    private int microDigits;

    /** The epoch second with the space on each side, as two words that overlap. */
    private long secondHead;

    private long secondTail;
    private long secondUs;

    /** Of the line that {@link #further} has read. */
    private long seventh;

    private long eighth;

    QuickRows(byte[] bytes, LogOrder order) {
        this.bytes = bytes;
        this.order = order;
    }

    /**
     * Adds the whole lines between two offsets, up to the first that is in another form, out of order, or not before an
     * epoch time. Returns where that one begins.
     */
    int add(int from, int to, long untilUs, LogSums sums) {
        int start = from;
        for (int before = -1; before < start && start < to && takeShape(start); ) {
            before = start;
            start = addAlike(start, to, untilUs, sums);
        }
        return start;
    }

    /** Notes a line's widths and its second. The rest of it is for {@link #addAlike} to check. */
    private boolean takeShape(int start) {
        int number = start + digits(word(bytes, start)) + 1;
        numberDigits = digits(word(bytes, number));
        numberDigits += numberDigits == 8 ? digits(word(bytes, number + 8)) : 0;
        int latency = number + numberDigits + 1;
        int script = latency + digits(word(bytes, latency)) + 1;
        scriptDigits = digits(word(bytes, script));
        int space = script + scriptDigits;
        secondHead = word(bytes, space);
        secondTail = word(bytes, space + 4);
        long first = word(bytes, space + 1);
        secondUs = (value(first, 3) * 10_000_000 + value(secondTail, 7)) * 1_000_000 + order.shiftUs;
        microDigits = digits(word(bytes, space + 12));
        return within(numberDigits, 15)
                && within(scriptDigits, 7)
                && within(microDigits, 6)
                && bytes[space] == ' '
                && within(bytes[space + 1] - '0', 2)
                && digits(first) == 8
                && digits(secondTail) == 7
                && bytes[space + 11] == ' ';
    }

    private int addAlike(int from, int to, long untilUs, LogSums sums) {
        byte[] text = bytes;
        int start = from;
        while (start < to) {
            long word = word(text, start);
            int digits = digits(word);
            long client = value(word, digits);
            int at = start + digits;
            // Any bit in here spoils the line. One test at its end is cheaper than a branch for each.
            long flaws = (text[at++] ^ ' ') | (((digits - 1) | digits) & 8);

            word = word(text, at);
            digits = Math.min(numberDigits, 8);
            long number = value(word, digits);
            flaws |= others(word, digits);
            if (numberDigits > 8) {
                word = word(text, at + 8);
                number = number * POWERS_OF_TEN[numberDigits - 8] + value(word, numberDigits - 8);
                flaws |= others(word, numberDigits - 8);
            }
            at += numberDigits;
            flaws |= text[at++] ^ ' ';

            word = word(text, at);
            digits = digits(word);
            long latencyUs = value(word, digits);
            at += digits;
            flaws |= (text[at++] ^ ' ') | ((digits - 1) & 8) | others(word(text, at), scriptDigits);
            at += scriptDigits;

            word = word(text, at + 12);
            long timeUs = secondUs + value(word, microDigits);
            flaws |= (word(text, at) ^ secondHead) | (word(text, at + 4) ^ secondTail) | others(word, microDigits);
            at += 12 + microDigits;
            if ((flaws | ((untilUs - 1 - timeUs) >>> 63)) != 0) {
                break;
            }
            boolean six = text[at] == '\n';
            int next = six ? at + 1 : further(at);
            long stride = next < 0 ? -1 : order.stride(client, number, timeUs);
            if (stride < 0) {
                break;
            }
            sums.add(timeUs, stride, latencyUs, six ? LogRow.NONE : seventh, six ? LogRow.NONE : eighth);
            start = next;
        }
        return start;
    }

    /** Reads what follows the time. Returns where the next line begins, or -1. */
    private int further(int start) {
        int at = start;
        seventh = LogRow.NONE;
        eighth = LogRow.NONE;
        while (bytes[at] == ' ' && eighth == LogRow.NONE) {
            long word = word(bytes, at + 1);
            int digits = digits(word);
            if (digits == 0) {
                return -1;
            } else if (seventh == LogRow.NONE) {
                seventh = value(word, digits);
            } else {
                eighth = value(word, digits);
            }
            at += 1 + digits;
        }
        return bytes[at] == '\n' ? at + 1 : bytes[at] == '\r' && bytes[at + 1] == '\n' ? at + 2 : -1;
    }

    private static long word(byte[] text, int at) {
        return (long) LONGS.get(text, at);
    }

    private static boolean within(int count, int most) {
        return count >= 1 && count <= most;
    }

    /** How many digits a word begins with. */
    private static int digits(long word) {
        return Long.numberOfTrailingZeros(others(word, 8)) >>> 3;
    }

    /** Marks what is no digit in the first bytes. Less "0", only a digit stays under 128 as it is and with 118 added. */
    private static long others(long word, int length) {
        long values = (word ^ 0x3030303030303030L) << (-8 * length);
        return (values | (values + 0x7676767676767676L)) & 0x8080808080808080L;
    }

    /** Of the first one to eight digits. Each product joins neighbours: into pairs, into fours, and into one. */
    private static long value(long word, int digits) {
        long ones = (word ^ 0x3030303030303030L) << (-8 * digits);
        long pairs = ((ones * (1 + (10 << 8))) >>> 8) & 0x00ff00ff00ff00ffL;
        long fours = ((pairs * (1 + (100 << 16))) >>> 16) & 0x0000ffff0000ffffL;
        return (fours * (1 + (10_000L << 32))) >>> 32;
    }
}

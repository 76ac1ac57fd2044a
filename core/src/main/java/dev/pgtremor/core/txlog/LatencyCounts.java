package dev.pgtremor.core.txlog;

/**
 * How often each short latency has come since the last {@link #drain}. A busy log has the same few thousand again and
 * again, and counting one takes a fraction of the time that adding it to a histogram and to each sum would.
 */
final class LatencyCounts {
    /** A server whose transactions take longer writes few lines. */
    static final int LIMIT_US = 1 << 15;

    /** Hears of each latency once. */
    interface Sink {
        void add(long latencyUs, long times);
    }

    private final long[] counts = new long[LIMIT_US];

    /** So that draining takes no longer than counting did. */
    private final char[] seen = new char[LIMIT_US];

    private int distinct;

    void add(int latencyUs) {
        if (counts[latencyUs]++ == 0) {
            seen[distinct++] = (char) latencyUs;
        }
    }

    void drain(Sink sink) {
        for (int i = 0; i < distinct; i++) {
            sink.add(seen[i], counts[seen[i]]);
            counts[seen[i]] = 0;
        }
        distinct = 0;
    }
}

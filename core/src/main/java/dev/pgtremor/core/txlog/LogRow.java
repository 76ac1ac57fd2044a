package dev.pgtremor.core.txlog;

import org.jspecify.annotations.Nullable;

/** One line of a log. A reader fills the same one again and again. */
final class LogRow {
    /** In place of a latency. */
    static final long SKIPPED = -1;

    static final long FAILED = -2;
    /** In place of a column that the line lacks. */
    static final long NONE = -1;

    /** Epoch time: a transaction's end, or an aggregate's start. */
    long timeUs;

    long client;
    long number;
    long latencyUs;
    /** Lag under a rate limit, else retries. With an eighth column it is surely lag. */
    long seventh;

    long eighth;

    /** An aggregate's columns after its time; null for a transaction. */
    double @Nullable [] aggregate;

    /** After the time. */
    int furtherColumns() {
        return aggregate != null ? aggregate.length : (seventh == NONE ? 0 : 1) + (eighth == NONE ? 0 : 1);
    }
}

package dev.pgtremor.producers.joining;

import java.util.Arrays;

/**
 * How far another machine's clock is behind ours. Each message shows that plus its time on the way, so the least of the
 * recent ones is right to within the quickest delivery.
 */
final class ClockSkew {
    /** More messages than pile up in a hiccup of Kafka, and few enough to follow a clock that drifts. */
    private final long[] recentMs = new long[256];

    private long messages;

    void add(long sentMs, long arrivedMs) {
        recentMs[(int) (messages++ % recentMs.length)] = arrivedMs - sentMs;
    }

    long toOurs(long theirsMs) {
        return theirsMs
                + Arrays.stream(recentMs, 0, (int) Math.min(messages, recentMs.length))
                        .min()
                        .orElse(0);
    }
}

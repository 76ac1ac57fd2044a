package dev.pgtremor.producers.tools;

import dev.pgtremor.core.events.Latencies;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A log that a running benchmark writes. One thread may {@link #poll} while another calls {@link #take}. */
public interface LiveLog {
    /** Reads what is new. {@code zeroMs} is the epoch time from which the run's seconds count, once that is known. */
    void poll(@Nullable Long zeroMs);

    /** Reads the rest, now that the benchmark has ended. */
    void finish(@Nullable Long zeroMs);

    /** Hands on the figures that have been read since the last call. */
    void take(Consumer<Latencies> action);
}

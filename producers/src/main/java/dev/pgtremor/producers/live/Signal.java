package dev.pgtremor.producers.live;

import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import java.util.List;

/** Something for the run's one writer to deal with. */
sealed interface Signal {
    /**
     * A line of the benchmark.
     *
     * @param finished it had its line break
     */
    record Output(String line, boolean finished) implements Signal {}

    record Sampled(long timeMs, String source, List<Payload> samples) implements Signal {}

    /** Time has passed. */
    record Beat() implements Signal {}

    record Ended(RunEnd end) implements Signal {}
}

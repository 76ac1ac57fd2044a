package dev.pgtremor.producers.live;

import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.producers.joining.Letter;
import dev.pgtremor.producers.sampling.Ticker;

/** Something for the run's one writer to deal with. */
sealed interface Signal {
    /**
     * A line of the benchmark.
     *
     * @param finished it had its line break
     */
    record Output(String line, boolean finished) implements Signal {}

    record Sampled(Ticker.Taken taken) implements Signal {}

    /** More of the benchmark's log has been read. */
    record Logged() implements Signal {}

    /** More of the server's log has been read. */
    record ServerLogged() implements Signal {}

    record Arrived(Letter letter, long timeMs) implements Signal {}

    /** Time has passed. */
    record Beat() implements Signal {}

    record Ended(RunEnd end) implements Signal {}
}

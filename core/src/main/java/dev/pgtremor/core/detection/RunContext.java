package dev.pgtremor.core.detection;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunStart;
import java.util.function.Supplier;

/**
 * What a detector may know of its run, beyond the event at hand.
 *
 * @param workload gives the parameters as known so far, with the clients of all sources added up
 */
public record RunContext(RunStart start, RunClock clock, Supplier<Parameters> workload) {}

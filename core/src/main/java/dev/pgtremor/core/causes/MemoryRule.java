package dev.pgtremor.core.causes;

import java.util.Optional;
import java.util.function.Supplier;

/** Blames a shortage of memory, for the time in which tasks waited for it or pages were swapped. */
final class MemoryRule implements CauseRule {
    private static final double MORE_PRESSURE_PCT = 10;
    private static final double MORE_PAGES_PER_S = 1000;
    /** What a fast disk takes for one page. */
    private static final double SWAPPING_S = 1e-4;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        SampleWindow host = samples.host;
        return host.rise("pressure_memory_pct", MORE_PRESSURE_PCT)
                .map(pressure -> evidence(
                        host.seconds(one -> pressure.excess(one) / 100),
                        () -> "the time that tasks waited for memory rose " + pressure.fromTo() + "%"))
                .or(() -> host.rise("swapped_pages_per_s", MORE_PAGES_PER_S)
                        .map(swapped -> evidence(
                                host.seconds(one -> swapped.excess(one) * SWAPPING_S),
                                () -> "swapping rose " + swapped.fromTo() + " pages a second")));
    }

    private static Evidence evidence(double explainedS, Supplier<String> words) {
        return new Evidence("memory", Evidence.Basis.CONTENTION, explainedS, null, words);
    }
}

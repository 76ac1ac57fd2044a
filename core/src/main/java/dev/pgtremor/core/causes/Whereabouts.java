package dev.pgtremor.core.causes;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tells where the benchmark's backends were, if that names no cause: on a CPU, in a rare wait, or without a statement. */
final class Whereabouts implements CauseRule {
    /** No busy benchmark leaves all its backends alone for so long. */
    private static final double LEAST_SILENCE_MS = 50;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        WaitTimes waits = samples.waits;
        double silentMs = samples.server.most("benchmark_silent_ms");
        boolean silent = silentMs >= LEAST_SILENCE_MS
                && silentMs >= 4 * samples.server.typical("benchmark_silent_ms")
                && waits.ageS(WaitKind.values()) == 0;
        return Stream.of(
                        seen(waits.stoodS(WaitKind.RUNNING), () -> waits.describe(WaitKind.RUNNING)),
                        seen(waits.stoodS(WaitKind.OTHER), () -> waits.describe(WaitKind.OTHER)),
                        seen(
                                silent ? silentMs / 1000 : 0,
                                () -> "the server took up no statement of the benchmark for " + Math.round(silentMs)
                                        + " ms"))
                .max(Comparator.comparingDouble(Evidence::explainedS));
    }

    private static Evidence seen(double seconds, Supplier<String> words) {
        return new Evidence(Blame.UNKNOWN.cause(), Evidence.Basis.OBSERVATION, seconds, null, words);
    }
}

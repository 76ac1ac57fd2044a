package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import java.util.Optional;
import java.util.function.Supplier;

/** Blames the benchmark tool itself, when it was stopped, or missed its own ticks while the server had nothing to do. */
final class ClientRule implements CauseRule {
    /** One glance in twenty. */
    static final double LEAST_STOPPED_PCT = 5;
    /** A busy machine does not make a progress line this late. */
    private static final double LEAST_LATE_S = 0.25;
    /** A tool that connects for each transaction also misses its ticks while it waits for the server to accept it. */
    private static final double RECONNECTS_PER_S = 5;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        SampleWindow host = samples.clientHost;
        return host.rise("client_stopped_pct", LEAST_STOPPED_PCT)
                .map(stopped -> host.seconds(one -> stopped.excess(one) / 100))
                .map(stoppedS -> evidence(
                        stoppedS,
                        () -> "the benchmark's client was stopped for about " + Figures.fixed(stoppedS, 1) + " s"))
                .or(() -> missedTicks(samples));
    }

    /** The tool stood still from some time after its last tick until its late one. */
    private static Optional<Evidence> missedTicks(EpisodeSamples samples) {
        if (!samples.episode.stoodStill()) {
            return Optional.empty();
        }
        double periodS = samples.progress.typical(EpisodeSamples.SPAN_S);
        double lateS = samples.progress.most(EpisodeSamples.SPAN_S) - periodS;
        if (!(lateS >= LEAST_LATE_S)) {
            return Optional.empty();
        }
        SampleWindow waits = samples.waits.window;
        boolean samplerWentOn = !waits.during.isEmpty()
                && samples.episode.seconds(
                                Math.round(waits.most(TimedSample::spanMs) - waits.typical(TimedSample::spanMs)))
                        < lateS / 2;
        WaitKind[] inTheServer =
                WaitKind.ALL.stream().filter(kind -> kind != WaitKind.ROW_LOCK).toArray(WaitKind[]::new);
        return samplerWentOn
                        && samples.waits.ageS(inTheServer) < lateS / 2
                        && !(samples.server.typical("sessions_per_s") >= RECONNECTS_PER_S)
                        && samples.clientHost.most("client_throttled_pct") == 0
                ? Optional.of(evidence(
                        lateS + Math.min(lateS, periodS / 2),
                        () -> "the benchmark's client reported " + Figures.fixed(lateS, 1)
                                + " s late, while the server ran none of its statements"))
                : Optional.empty();
    }

    private static Evidence evidence(double explainedS, Supplier<String> words) {
        return new Evidence("client", Evidence.Basis.STANDSTILL, explainedS, null, words);
    }
}

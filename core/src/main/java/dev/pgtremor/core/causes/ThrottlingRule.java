package dev.pgtremor.core.causes;

import java.util.Optional;

/** Blames the CPU limit of the server's cgroup, or of the client's. */
final class ThrottlingRule implements CauseRule {
    private static final double MORE_PCT = 5;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        return throttled(samples.host, "throttled_pct", "server")
                .or(() -> throttled(samples.clientHost, "client_throttled_pct", "client"));
    }

    private static Optional<Evidence> throttled(SampleWindow host, String figure, String whose) {
        // The figure is absent until a limit is set.
        return host.rise(one -> one.figureOr(figure, 0), MORE_PCT)
                .map(rise -> new Evidence(
                        "throttled",
                        Evidence.Basis.STANDSTILL,
                        host.seconds(one -> rise.excess(one) / 100),
                        null,
                        () -> "the time that the " + whose + " was held back by its cgroup's CPU limit rose "
                                + rise.fromTo() + "%"));
    }
}

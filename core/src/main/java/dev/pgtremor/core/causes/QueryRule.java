package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import java.util.Optional;

/** Blames the work of other sessions. */
final class QueryRule implements CauseRule {
    /** A monitoring query that ends within a look or two is less. */
    private static final double MORE_SESSIONS = 0.3;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        SampleWindow server = samples.server;
        // Sessions that connect for each statement are at work too, but it is the connecting that costs.
        if (ConnectionsRule.storm(samples).isPresent()) {
            return Optional.empty();
        }
        return working(samples).map(rise -> {
            Culprit session = server.culprit(Culprit.QUERY, rise::excess);
            double onCpusS = samples.cpu.takenByTasksS(server, rise::excess);
            double atDisksS = samples.disk.traffic().isPresent() ? samples.disk.causedByServerS(rise.excess()) : 0;
            return new Evidence(
                    "query",
                    Evidence.Basis.CONTENTION,
                    onCpusS + atDisksS,
                    session,
                    () -> "other sessions at work rose " + rise.fromTo()
                            + (session == null ? "" : ", led by " + session.who()));
        });
    }

    /** Where the samples do not tell sessions apart, others are the further backends that ran, as far as more were connected. */
    static Optional<Rise> working(EpisodeSamples samples) {
        SampleWindow server = samples.server;
        if (server.has("others_working")) {
            return server.rise("others_working", MORE_SESSIONS);
        }
        WaitTimes waits = samples.waits;
        return server.rise("connections", 1)
                .flatMap(connected -> waits.window
                        .rise(one -> waits.backends(one, WaitKind.RUNNING), 1)
                        .map(running -> new Rise(
                                one -> {
                                    TimedSample beside = waits.window.beside(one);
                                    return beside == null ? 0 : Math.min(connected.excess(one), running.excess(beside));
                                },
                                0,
                                Math.min(connected.excess(), running.excess()))));
    }
}

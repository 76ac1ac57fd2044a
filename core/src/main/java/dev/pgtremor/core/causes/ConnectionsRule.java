package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import java.util.Optional;

/** Blames a storm of new sessions, or a great many more open connections. */
final class ConnectionsRule implements CauseRule {
    private static final double MORE_SESSIONS_PER_S = 30;
    /** The CPU time of a fork, a password check and cold caches. */
    private static final double CONNECTING_S = 0.005;
    /** Before PostgreSQL 14 made snapshots cheap, about so many idle connections halved the throughput. */
    private static final double HALVING_CONNECTIONS = 5000;
    /** Someone's psql is not worth a word. */
    private static final double MORE_CONNECTIONS = 4;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        SampleWindow server = samples.server;
        return storm(samples)
                .map(opened -> {
                    double cpus = samples.cpu.cpus();
                    Culprit session = server.culprit(Culprit.CONNECTIONS, opened::excess);
                    return new Evidence(
                            "connections",
                            Evidence.Basis.CONTENTION,
                            samples.cpu.takenS(server, one -> opened.excess(one) * CONNECTING_S / cpus),
                            session,
                            () -> "new connections a second rose " + opened.fromTo()
                                    + (session == null ? "" : ", such as " + session.who()));
                })
                .or(() -> server.rise("connections", MORE_CONNECTIONS)
                        .map(open -> new Evidence(
                                "connections",
                                Evidence.Basis.CONTENTION,
                                samples.episode.stoodStill()
                                        ? 0
                                        : server.seconds(
                                                one -> open.excess(one) / (open.excess(one) + HALVING_CONNECTIONS)),
                                null,
                                () -> "connections rose " + open.fromTo())));
    }

    /** The new sessions a second, if they at least doubled. PostgreSQL counts them from 14 on. */
    static Optional<Rise> storm(EpisodeSamples samples) {
        return samples.server.rise("sessions_per_s", MORE_SESSIONS_PER_S).filter(rise -> rise.excess() >= rise.usual());
    }
}

package dev.pgtremor.core.causes;

import java.util.Optional;

/** Blames a burst of new sessions, or many more open connections. */
final class ConnectionsRule implements CauseRule {
    /** Someone's psql is no cause. */
    private static final double MORE_CONNECTIONS = 4;
    /** A new backend costs a millisecond or two of CPU. */
    private static final double MORE_SESSIONS_PER_S = 50;

    @Override
    public Optional<Evidence> weigh(Samples samples) {
        SampleWindow.Rise opened = samples.server().rise("sessions_per_s");
        SampleWindow.Rise open = samples.server().rise("connections");
        return opened.evidence("connections", Math.max(MORE_SESSIONS_PER_S, opened.usual()))
                .or(() -> open.evidence("connections", Math.max(MORE_CONNECTIONS, open.usual() / 4)));
    }

    @Override
    public String describe(Evidence evidence) {
        return (evidence.figure().equals("connections") ? "connections rose " : "new connections a second rose ")
                + evidence.fromTo();
    }
}

package dev.pgtremor.benchmarks.causes;

import java.util.List;
import java.util.Locale;

/** What can be injected, and the causes that are right for it. */
enum Fault {
    LOCK(Effect.PAUSES, false, "lock"),
    ROW_LOCK(Effect.PAUSES, true, "lock"),
    REPLICATION(Effect.PAUSES, true, "replication"),
    CLIENT(Effect.PAUSES, false, "client"),
    FREEZE(Effect.PAUSES, false, "frozen"),
    CPU(Effect.SLOWS, false, "cpu"),
    QUERY(Effect.SLOWS, false, "query"),
    CONNECTIONS(Effect.SLOWS, false, "connections"),
    IO(Effect.SLOWS, true, "io", "wal"),
    CHECKPOINT(Effect.SLOWS, false, "checkpoint"),
    VACUUM(Effect.SLOWS, false, "vacuum"),
    THROTTLING(Effect.SLOWS, false, "throttled"),
    /** The benchmark's own statements get a bad plan. No rule is meant for that. */
    PLAN(Effect.SLOWS, false, "unknown");

    /** The second begins while the first goes on. */
    static final List<List<Fault>> PAIRS = List.of(
            List.of(CPU, LOCK),
            List.of(QUERY, CLIENT),
            List.of(IO, REPLICATION),
            List.of(CONNECTIONS, FREEZE),
            List.of(CPU, QUERY));

    private enum Effect {
        PAUSES,
        SLOWS
    }

    final boolean needsWrites;
    private final Effect effect;

    @SuppressWarnings("ImmutableEnumChecker") // never changed
    final List<String> causes;

    Fault(Effect effect, boolean needsWrites, String... causes) {
        this.effect = effect;
        this.needsWrites = needsWrites;
        this.causes = List.of(causes);
    }

    boolean pauses() {
        return effect == Effect.PAUSES;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}

package dev.pgtremor.core.fitness;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.results.Finding;
import org.jspecify.annotations.Nullable;

/** Something holds back the xmin horizon while transactions write, so dead rows pile up and the run slows down. */
final class OldSnapshot implements Condition {
    /** A statement or an automatic ANALYZE holds the horizon for a moment all the time. */
    private static final double LEAST_HELD_S = 2;
    /** With fewer transactions behind the horizon, as in a read-only run, there is next to nothing to clean up. */
    private static final double LEAST_AGE = 500;

    @Override
    public Finding.Kind kind() {
        return Finding.Kind.OLD_SNAPSHOT;
    }

    @Override
    public @Nullable Observation observe(Event event) {
        if (!(event.data() instanceof ServerSample sample) || !sample.values().containsKey("xmin_age")) {
            return null;
        }
        double age = sample.values().getOrDefault("xmin_age", 0.0);
        Culprit holder = sample.culprit(Culprit.XMIN);
        // The benchmark's own long transactions are a part of what it measures.
        boolean own = holder != null && "pgbench".equals(holder.application());
        return new Observation(
                !own && age >= LEAST_AGE && sample.values().getOrDefault("xmin_held_s", 0.0) >= LEAST_HELD_S,
                age,
                holder);
    }

    @Override
    public String describe(Spell spell, boolean onAgentsHost) {
        Culprit holder = spell.culprit();
        String what = holder == null ? null : holder.process();
        String remedy = what == null
                ? "end that transaction"
                : what.startsWith("replication slot")
                        ? "drop or advance that slot"
                        : what.startsWith("prepared transaction")
                                ? "commit it or roll it back"
                                : "end the standby's query, or turn hot_standby_feedback off";
        return (holder == null ? "something" : holder.who()) + " held back the xmin horizon " + spell.howLong()
                + ", by up to " + Figures.count(Math.round(spell.highest()), "transaction")
                + ", so dead rows could not be removed; " + remedy + ", vacuum, and run again";
    }
}

package dev.pgtremor.core.experiments;

import dev.pgtremor.core.results.RunResult;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something that can slow some runs of a series and spare the others.
 *
 * @param reading gives null for a run whose samples do not tell
 * @param sentence what was seen in these slow runs, with {@link #AMOUNT} where their amount goes
 * @param unit follows an amount
 * @param role that of its culprit, if it can have one
 * @param remedy null where the samples do not say what to do
 */
record Factor(
        String cause,
        Basis basis,
        Function<RunResult, @Nullable Reading> reading,
        Function<List<RunResult>, String> sentence,
        String unit,
        @Nullable String role,
        @Nullable String remedy) {
    static final String AMOUNT = "{}";

    /** How well the samples tell what a factor cost. */
    enum Basis {
        /** They show the time that it took. */
        MEASURED,
        /** They show when it was at work, and so the most that it can have taken. */
        BOUNDED,
        /** They show the time that it took, but many other factors bring it about too. */
        SYMPTOM
    }

    /**
     * A factor in one run.
     *
     * @param amount in the factor's own unit
     * @param share of the run's time or capacity that it took, from 0 to 1
     */
    record Reading(double amount, double share) {
        Reading {
            share = Math.max(0, Math.min(1, share));
        }
    }
}

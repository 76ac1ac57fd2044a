package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What speaks for a cause.
 *
 * @param explainedS how much of the lost time it can account for, in seconds of all clients
 * @param words are asked for only if the evidence gets into the finding
 */
record Evidence(
        String cause,
        Basis basis,
        double explainedS,
        @Nullable Culprit culprit,
        Supplier<String> words) {
    /** How the time was arrived at. The lost time is handed out in this order. */
    enum Basis {
        /** The benchmark was seen to stand still for so long. */
        STANDSTILL,
        /** Other work took a resource that the benchmark needed, and this is an estimate of the cost. */
        CONTENTION,
        /** The time went somewhere that may itself be the effect of another trouble. */
        SYMPTOM,
        /** It names no cause, and is told where none is found. */
        OBSERVATION
    }
}

package dev.pgtremor.core.results;

import dev.pgtremor.core.Figures;
import org.jspecify.annotations.Nullable;

/** What is compared. */
public enum Metric implements Labelled {
    TPS,
    LATENCY,
    P99;

    public @Nullable Double of(RunResult run) {
        return switch (this) {
            case TPS -> run.tps();
            case LATENCY -> run.latencyMs();
            case P99 -> run.latencyP99Ms();
        };
    }

    /** 1 where more is better, and -1 where less is. */
    public int goodSign() {
        return this == TPS ? 1 : -1;
    }

    /** A change in words, such as "2.3% less tps". */
    public String describe(double changePct) {
        String amount = this == TPS ? (changePct < 0 ? "less " : "more ") : (changePct < 0 ? "lower " : "higher ");
        return Figures.fixed(Math.abs(changePct), 1) + "% " + amount + (this == P99 ? "p99 latency" : label());
    }
}

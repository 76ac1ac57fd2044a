package dev.pgtremor.core.results;

import dev.pgtremor.core.Figures;
import org.jspecify.annotations.Nullable;

/** What is compared. */
public enum Metric implements Labelled {
    TPS,
    LATENCY,
    P99,
    /** The CPU time of client and server for one transaction, in microseconds. It is blind to waiting. */
    CPU;

    public @Nullable Double of(RunResult run) {
        return switch (this) {
            case TPS -> run.tps();
            case LATENCY -> run.latencyMs();
            case P99 -> run.latencyP99Ms();
            case CPU -> run.cpuUs();
        };
    }

    /** 1 where more is better, and -1 where less is. */
    public int goodSign() {
        return this == TPS ? 1 : -1;
    }

    /** What a figure or a change is of, such as "p99 latency". */
    public String noun() {
        return switch (this) {
            case TPS -> "tps";
            case LATENCY -> "latency";
            case P99 -> "p99 latency";
            case CPU -> "CPU time";
        };
    }

    /** The unit of its figures. */
    public String unit() {
        return switch (this) {
            case TPS -> "tps";
            case LATENCY, P99 -> "ms";
            case CPU -> "µs";
        };
    }

    /** A change in words, such as "2.3% less tps". */
    public String describe(double changePct) {
        String amount = changePct < 0 ? "less " : "more ";
        String height = changePct < 0 ? "lower " : "higher ";
        String what =
                switch (this) {
                    case TPS -> amount + "tps";
                    case LATENCY -> height + "latency";
                    case P99 -> height + "p99 latency";
                    case CPU -> amount + "CPU time per transaction";
                };
        return Figures.fixed(Math.abs(changePct), 1) + "% " + what;
    }
}

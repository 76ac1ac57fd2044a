package dev.pgtremor.producers.formats;

import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.ScriptLabels;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One run as a tool's output or log has it, before it has an id.
 *
 * @param zeroMs the epoch time of its start, if the file tells
 * @param exact whether its intervals were counted from a log of every transaction
 * @param slack how many transactions the summary's count may be off by, where it was counted from a log
 * @param labels those that a script printed before it
 */
public record LoggedRun(
        RunPayloads payloads,
        Summary summary,
        @Nullable Long zeroMs,
        boolean exact,
        double slack,
        ScriptLabels labels) {
    /** A log that is not exact takes the place of the progress lines only if it has this many times their number. */
    private static final int MUCH_FINER = 4;

    public LoggedRun(RunPayloads payloads, Summary summary, @Nullable Long zeroMs, boolean exact) {
        this(payloads, summary, zeroMs, exact, 0);
    }

    public LoggedRun(RunPayloads payloads, Summary summary, @Nullable Long zeroMs, boolean exact, double slack) {
        this(payloads, summary, zeroMs, exact, slack, ScriptLabels.NONE);
    }

    /** Joins this log with the tool's console output. The intervals come from the one that knows them better. */
    public LoggedRun joinedWith(LoggedRun output) throws IOException {
        boolean fromLog = exact || payloads.intervalCount() >= MUCH_FINER * output.payloads.intervalCount();
        RunPayloads kept = fromLog ? payloads : output.payloads;
        boolean progressLines = output.payloads.intervalCount() > 0;
        try (RunPayloads other = fromLog ? output.payloads : payloads) {
            other.forEach(payload -> {
                if (payload instanceof ToolLine || (payload instanceof Latencies latencies && latencies.wholeRun())) {
                    kept.add(payload);
                }
            });
        }
        return new LoggedRun(
                kept,
                exact || progressLines ? output.summary : withStddev(output.summary),
                zeroMs,
                exact,
                0,
                output.labels);
    }

    /** Without -P, pgbench prints no stddev, and the intervals of a sampled log have none. */
    private Summary withStddev(Summary printed) {
        return new Summary(
                printed.tool(),
                printed.toolVersion(),
                printed.parameters(),
                printed.durationS(),
                printed.transactions(),
                printed.failed(),
                printed.tps(),
                printed.tpsWithConnecting(),
                printed.connectMs(),
                printed.latencyMs(),
                printed.stddevMs() != null ? printed.stddevMs() : summary.stddevMs(),
                printed.percentileMs(),
                printed.percentile());
    }
}

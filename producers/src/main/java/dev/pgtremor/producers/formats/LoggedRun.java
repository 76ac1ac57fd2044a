package dev.pgtremor.producers.formats;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One run as a tool's output or log has it, before it has an id.
 *
 * @param zeroMs the epoch time of its start, if the file tells
 * @param exact whether its intervals were counted from a log of every transaction
 */
public record LoggedRun(
        RunPayloads payloads, Summary summary, @Nullable Long zeroMs, boolean exact) {
    /** Joins this log with the tool's console output. An exact log knows its seconds better than progress lines do. */
    public LoggedRun joinedWith(LoggedRun output) throws IOException {
        RunPayloads kept = exact ? payloads : output.payloads;
        try (RunPayloads other = exact ? output.payloads : payloads) {
            other.forEach(payload -> {
                if (payload instanceof ToolLine || (payload instanceof Latencies latencies && latencies.wholeRun())) {
                    kept.add(payload);
                }
            });
        }
        return new LoggedRun(kept, output.summary, zeroMs, exact);
    }

    /** Whether this can be the log of the run that {@code printed} sums up. {@code onlyLog} says that no other could be. */
    public boolean matches(Summary printed, boolean onlyLog) {
        double logged = requireNonNullElse(summary.transactions(), 0L);
        double processed = requireNonNullElse(printed.transactions(), 0L);
        // An aggregate log lacks the last interval, and a sampled one is an estimate.
        return processed > 0
                && Objects.equals(summary.tool(), printed.tool())
                && (logged == processed || (onlyLog && logged > processed / 2 && logged < 1.1 * processed));
    }
}

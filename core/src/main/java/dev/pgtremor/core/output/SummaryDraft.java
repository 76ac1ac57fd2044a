package dev.pgtremor.core.output;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Summary;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A summary whose lines are still coming in. */
public final class SummaryDraft {
    public final Map<String, String> parameters = new TreeMap<>();

    public @Nullable String tool;
    public @Nullable String toolVersion;
    public @Nullable Double periodS;
    public @Nullable Double durationS;
    public @Nullable Long transactions;
    public @Nullable Long failed;
    public @Nullable Double tps;
    public @Nullable Double tpsWithConnecting;
    public @Nullable Double connectMs;
    public @Nullable Double latencyMs;
    public @Nullable Double stddevMs;
    public @Nullable Double percentileMs;
    public @Nullable Integer percentile;

    /** Figures that a dialect keeps by name until a later line completes them. */
    public final Map<String, Double> figures = new TreeMap<>();

    double elapsedS;

    /** The first line of the summary has been read. */
    public boolean opened;

    /** The lines now describe a part of the run, such as one script, and repeat the summary's own keys. */
    public boolean inDetails;

    public Summary build() {
        Double withConnecting = tpsWithConnecting;
        if (withConnecting == null
                && connectMs != null
                && tps != null
                && transactions != null
                && tps > 0
                && transactions > 0) {
            withConnecting = transactions / (transactions / tps + connectMs / 1000);
        }
        return new Summary(
                tool,
                toolVersion,
                Parameters.of(parameters),
                durationS,
                transactions,
                failed,
                tps,
                withConnecting,
                connectMs,
                latencyMs,
                stddevMs,
                percentileMs,
                percentile);
    }
}

package dev.pgtremor.producers.benchbase;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.output.SummaryDraft;
import dev.pgtremor.producers.formats.RunPayloads;
import org.jspecify.annotations.Nullable;

/** What one of BenchBase's files tells of its run. */
final class RunPart {
    final RunPayloads payloads = new RunPayloads();
    final SummaryDraft summary = new SummaryDraft();

    /** The epoch time of the run's start. */
    @Nullable
    Long zeroMs;

    long transactions() {
        return requireNonNullElse(summary.transactions, 0L);
    }

    /** Takes BenchBase's own totals in place of those that were added up from the rows. */
    void takeTotals(RunPart printed) {
        SummaryDraft totals = printed.summary;
        summary.parameters.putAll(totals.parameters);
        summary.tps = totals.tps;
        summary.durationS = totals.durationS;
        summary.percentile = totals.percentile;
        summary.percentileMs = totals.percentileMs;
        summary.transactions = totals.transactions != null ? totals.transactions : summary.transactions;
        summary.latencyMs = totals.latencyMs != null ? totals.latencyMs : summary.latencyMs;
        zeroMs = zeroMs != null ? zeroMs : printed.zeroMs;
    }
}

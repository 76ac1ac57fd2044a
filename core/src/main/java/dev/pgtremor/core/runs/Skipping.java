package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A run's figures without its first seconds. */
public final class Skipping {
    /** Reports jitter a little, and one that comes this late has followed a stall. */
    private static final double LATE_REPORT_PERIODS = 1.5;

    private final double skipS;
    private final Map<String, ProcessTotals> bySource = new TreeMap<>();
    private final Map<String, Double> lastSpanS = new TreeMap<>();

    /** The most that stalls can have taken after the skipped time: silent intervals, and reports that came late. */
    private double silentS;

    public Skipping(double skipS) {
        this.skipS = skipS;
    }

    public void add(Payload data) {
        add(Event.CLIENT, data);
    }

    public void add(String source, Payload data) {
        if (!(data instanceof Interval interval) || source.equals(Event.COMBINED)) {
            return;
        }
        double usualS = requireNonNullElse(lastSpanS.put(source, interval.spanS()), interval.spanS());
        if (interval.toS() > skipS) {
            Interval kept = interval.over(Math.max(skipS, interval.fromS()), interval.toS());
            bySource.computeIfAbsent(source, absent -> new ProcessTotals()).add(kept);
            if (kept.tps() == 0) {
                silentS += kept.spanS();
            } else if (kept.spanS() > LATE_REPORT_PERIODS * usualS) {
                silentS += kept.spanS() - usualS;
            }
        }
    }

    /** Fails if a complete run has nothing left. Figures that only the summary gave become unknown. */
    public RunResult applyTo(RunResult run) {
        long intervals =
                bySource.values().stream().mapToLong(one -> one.intervals).sum();
        ProcessTotals.Headline later = ProcessTotals.sum(List.copyOf(bySource.values()));
        if (run.status() == RunStatus.COMPLETE && intervals == 0) {
            throw Failure.badInput("a run has no progress lines after its first " + Figures.rounded(skipS)
                    + " s, so --skip leaves nothing of it");
        }
        return new RunResult(
                run.id(),
                run.version(),
                run.status(),
                run.tool(),
                run.toolVersion(),
                run.experiment(),
                run.variant(),
                run.revision(),
                run.asBaseline(),
                run.parameters(),
                run.startMs(),
                Math.max(0, run.elapsedS() - skipS),
                run.durationS(),
                intervals,
                later.transactions(),
                later.tps(),
                null,
                later.latencyMs(),
                later.stddevMs(),
                null,
                run.unreadableLines(),
                run.server(),
                run.host(),
                run.course().withStalledS(Math.min(run.course().stalledS(), silentS)),
                run.criteria(),
                run.build(),
                run.block(),
                null,
                null);
    }
}

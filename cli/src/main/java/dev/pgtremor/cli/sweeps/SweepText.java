package dev.pgtremor.cli.sweeps;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.cli.rendering.HistoryText;
import dev.pgtremor.cli.rendering.TextTable;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.SeriesSummary;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.results.SweepPreview;
import dev.pgtremor.sweep.results.SweepResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A sweep's schedule and its result as text. */
final class SweepText {
    private SweepText() {}

    static String of(SweepPreview preview, Plan plan) {
        List<SweepPreview.Entry> schedule = preview.schedule();
        int mostRuns = preview.mostRuns();
        TextTable table = new TextTable(">run", ">block", "variant", "point", ">repeat");
        for (int i = 0; i < schedule.size(); i++) {
            SweepPreview.Entry entry = schedule.get(i);
            table.add(
                    String.valueOf(i + 1),
                    String.valueOf(entry.block()),
                    entry.variant(),
                    plan.nameOf(new Point(entry.parameters())),
                    String.valueOf(entry.repeat()));
        }
        String each = " of " + time(plan.duration().toSeconds())
                + (plan.warmup().isZero()
                        ? ""
                        : ", each after "
                                + (plan.warmup().toMillisPart() == 0
                                        ? time(plan.warmup().toSeconds())
                                        : plan.warmup().toMillis() + " ms")
                                + " of warm-up");
        return table.text() + "\n" + Figures.count(schedule.size(), "run") + each + ", in the order of seed "
                + preview.seed()
                + ".\n"
                + (plan.paired() == null ? "" : "The two runs of a block take turns on the same CPUs.\n")
                + (mostRuns < schedule.size()
                        ? "The budget ends it after about " + Figures.count(mostRuns, "run") + " and "
                        : "That takes about ")
                + time(preview.seconds()) + ", and the time of any steps.\n"
                + (mostRuns > schedule.size()
                        ? "Then runs go where the answer is least sure, until it is settled:\nat most "
                                + Figures.count(mostRuns, "run") + " and " + time(preview.mostSeconds())
                                + " in all.\n"
                        : "");
    }

    static String of(SweepResult result) {
        List<String> blocks = new ArrayList<>(result.comparisons().stream()
                .map(ComparisonText.Format.TEXT::print)
                .toList());
        if (blocks.isEmpty() && !result.series().isEmpty()) {
            blocks.add(seriesTable(result.series(), result.noise()));
        }
        result.newChanges().forEach(change -> blocks.add(HistoryText.of(change)));
        result.unprovenFalls().forEach(note -> blocks.add(HistoryText.of(note)));
        return String.join("\n", blocks);
    }

    static List<String> notes(SweepResult result) {
        String why =
                switch (result.ended()) {
                    case COMPLETE -> "done";
                    case SETTLED -> "the verdict was settled";
                    case BUDGET -> "the budget was spent";
                    case NO_RESULTS -> "no point has results on both sides, so it stopped";
                };
        long failed = result.runs().stream()
                .filter(run -> run.status() != RunStatus.COMPLETE)
                .count();
        return List.of(
                why + " after " + Figures.count(result.runs().size(), "run") + " and " + time(result.seconds())
                        + (failed > 0 ? "; " + failed + " failed" : ""),
                "report: " + result.report());
    }

    /** Such as "45 s", "12 min" or "2 h 5 min". */
    static String time(long seconds) {
        long minutes = Math.round(seconds / 60.0);
        return seconds < 120
                ? seconds + " s"
                : minutes < 120 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }

    private static String seriesTable(List<SeriesSummary> series, List<Finding> noise) {
        Set<String> varying = Parameters.varying(
                series.stream().map(SeriesSummary::parameters).toList());
        TextTable table = new TextTable("variant", "point", ">runs", ">failed", ">mean tps", ">CV", ">latency ms");
        Function<@Nullable Double, String> figure = value -> value == null ? "-" : Figures.rounded(value);
        series.forEach(one -> table.add(
                one.variant(),
                one.parameters()
                        .only(name -> name.equals(Point.CLIENTS) || varying.contains(name))
                        .toString(),
                String.valueOf(one.runs()),
                String.valueOf(one.failed()),
                figure.apply(one.meanTps()),
                one.cvPct() == null ? "-" : Figures.fixed(one.cvPct(), 1) + "%",
                figure.apply(one.latencyMs())));
        return table.text()
                + noise.stream()
                        .map(finding -> "\n" + ComparisonText.wrap(finding.describe(), "  "))
                        .collect(joining());
    }
}

package dev.pgtremor.cli.sweeps;

import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.cli.rendering.HistoryText;
import dev.pgtremor.cli.rendering.Markdown;
import dev.pgtremor.cli.rendering.TextTable;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.results.SweepPreview;
import dev.pgtremor.sweep.results.SweepResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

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
        return of(result, ComparisonText.Format.TEXT::print);
    }

    /** {@code verdict} gives the text of one comparison. */
    static String of(SweepResult result, Function<Comparison, String> verdict) {
        List<String> blocks =
                new ArrayList<>(result.comparisons().stream().map(verdict).toList());
        if (blocks.isEmpty() && !result.series().isEmpty()) {
            blocks.add(new SeriesTable(result.series()).text());
        }
        remarks(result).forEach(remark -> blocks.add(ComparisonText.wrap(remark, "  ")));
        return String.join("\n", blocks);
    }

    static String markdown(SweepResult result) {
        List<String> blocks = new ArrayList<>(result.comparisons().stream()
                .map(ComparisonText.Format.MARKDOWN::print)
                .toList());
        if (blocks.isEmpty() && !result.series().isEmpty()) {
            blocks.add(new SeriesTable(result.series()).markdown());
        }
        List<String> remarks = remarks(result);
        if (!remarks.isEmpty()) {
            blocks.add("Findings:\n\n" + Markdown.list(remarks));
        }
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

    /** The findings of a lone variant's series, and what the histories show. */
    private static List<String> remarks(SweepResult result) {
        List<String> remarks = new ArrayList<>();
        if (result.comparisons().isEmpty()) {
            result.noise().forEach(finding -> remarks.add(finding.describe()));
        }
        result.newChanges().forEach(change -> remarks.add(HistoryText.sentence(change)));
        result.unprovenFalls().forEach(note -> remarks.add(HistoryText.sentence(note)));
        return remarks;
    }
}

package dev.pgtremor.cli.mail;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.schedule.Ending;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** How a study was run and judged, as one paragraph. */
record Method(List<Arm> variants, List<Comparison> comparisons, Rules rules) {
    String ofPastRuns(double skipS) {
        return paragraph(List.of(
                runs(),
                skipS > 0 ? "The first " + seconds(skipS) + " of each run are left out." : "",
                design(),
                rules.ignored().isEmpty()
                        ? ""
                        : "Runs that differ in " + String.join(" or ", rules.ignored()) + " are pooled.",
                statistics()));
    }

    String ofSweep(Plan plan, Ending ending) {
        return paragraph(List.of(
                runs(),
                plan.warmup().isZero()
                        ? ""
                        : "Each run followed " + seconds(plan.warmup().toMillis() / 1000.0) + " of warm-up.",
                plan.initOptions().isEmpty()
                        ? ""
                        : "Tables were made with the options "
                                + String.join(" ", Secrets.NONE.hideInCommand(plan.initOptions())) + ".",
                design(),
                plan.paired() != null && comparisons.size() > 1
                        ? "Each table has only the baseline's blocks with that variant."
                        : "",
                switch (ending) {
                    case SETTLED ->
                        "Runs were added until the verdict was settled, by a rule that allows for looking after each.";
                    case BUDGET -> "The study ended when its time was spent.";
                    case COMPLETE, NO_RESULTS -> "";
                },
                statistics()));
    }

    private static String paragraph(List<String> sentences) {
        String text = sentences.stream().filter(sentence -> !sentence.isEmpty()).collect(joining(" "));
        return text.isEmpty() ? "" : "Method: " + text;
    }

    private String runs() {
        String lengths = all().map(RunResult::durationS)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .map(Method::seconds)
                .collect(joining(" or "));
        boolean timed = !lengths.isEmpty()
                && all().filter(run -> run.status() == RunStatus.COMPLETE).allMatch(run -> run.durationS() != null);
        IntSummaryStatistics counts = comparisons.stream()
                .flatMap(comparison -> comparison.points().stream())
                .flatMap(point -> Stream.of(point.baseline(), point.candidate()))
                .mapToInt(Comparison.Cell::runs)
                .summaryStatistics();
        if (counts.getCount() == 0) {
            return timed ? "Each run took " + lengths + "." : "";
        }
        return "Each variant has " + (counts.getMin() == counts.getMax() ? "" : counts.getMin() + " to ")
                + Figures.count(counts.getMax(), "run")
                + (timed ? " of " + lengths : "")
                + (comparisons.stream()
                                .anyMatch(comparison -> comparison.points().size() > 1)
                        ? " at each point."
                        : ".");
    }

    private String design() {
        return comparisons.stream()
                .map(comparison -> switch (comparison.design()) {
                    case PAIRED -> turns();
                    case INTERLEAVED -> "The variants' runs were interleaved.";
                    case SEQUENTIAL -> "One variant ran wholly before the other.";
                    case UNKNOWN -> "";
                })
                .filter(sentence -> !sentence.isEmpty())
                .distinct()
                .collect(joining(" "));
    }

    /** A table that was read back knows neither the turns nor the CPUs. */
    private String turns() {
        List<Block> blocks =
                all().map(RunResult::block).filter(Objects::nonNull).toList();
        List<Double> turnsMs = blocks.stream()
                .map(Block::turnMs)
                .filter(ms -> ms > 0)
                .distinct()
                .sorted()
                .toList();
        String cpus = blocks.stream()
                .map(Block::cpus)
                .filter(list -> !list.isEmpty())
                .distinct()
                .collect(joining(" or "));
        return "The runs were paired in blocks, within which the two sides took turns"
                + (turnsMs.isEmpty()
                        ? ""
                        : " of " + (turnsMs.size() > 1 ? Figures.rounded(turnsMs.get(0)) + " to " : "")
                                + Figures.rounded(turnsMs.get(turnsMs.size() - 1)) + " ms")
                + (cpus.isEmpty() ? "" : " on CPU " + cpus) + ".";
    }

    private String statistics() {
        return comparisons.stream()
                .filter(comparison -> !comparison.points().isEmpty())
                .findFirst()
                .map(comparison -> "The change is a ratio of geometric means"
                        + (comparison.points().size() > 1 ? ", in which each point weighs the same" : "")
                        + ". Its interval is from a t-test on the logarithm of "
                        + comparison.metric().noun() + ", with the "
                        + unit(comparison) + " as the unit. A change counts from " + percent(rules.minChangePct())
                        + ", and \"no change\" needs the whole interval within " + percent(rules.noChangePct()) + ".")
                .orElse("");
    }

    /** Without repeats, the scatter of the points' changes stands in for the noise. */
    private static String unit(Comparison comparison) {
        boolean repeated =
                comparison.caveats().stream().noneMatch(caveat -> caveat.kind().equals("single-run"));
        if (!repeated && comparison.points().size() > 1) {
            return "point";
        }
        return comparison.design() == Comparison.Design.PAIRED ? "block" : "run";
    }

    private Stream<RunResult> all() {
        return variants.stream().flatMap(variant -> variant.runs().stream());
    }

    private static String seconds(double seconds) {
        return Figures.rounded(seconds) + " s";
    }

    private static String percent(double pct) {
        return Figures.rounded(pct) + "%";
    }
}

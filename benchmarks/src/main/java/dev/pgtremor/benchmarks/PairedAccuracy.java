package dev.pgtremor.benchmarks;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.core.verdicts.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** How simulated paired studies end when they stop as {@code repeats: auto} does. */
final class PairedAccuracy {
    private static final int STUDIES = 2000;
    private static final int FIRST_LOOK = 4;

    /** Three minutes of blocks of five seconds. */
    private static final int MOST_BLOCKS = 36;

    /** What both sides of a block share. */
    private static final double MACHINE_NOISE = 0.13;

    private record Outcome(Verdict verdict, int blocks) {}

    private PairedAccuracy() {}

    static void measure() {
        System.out.println(
                "\n| paired studies | changed | regression | no change | median blocks |\n|---|---|---|---|---|");
        for (NoiseModel model : NoiseModel.values()) {
            for (double noise : List.of(0.015, 0.03)) {
                for (double change : List.of(0.0, -0.03)) {
                    row(model, noise, change);
                }
            }
        }
    }

    private static void row(NoiseModel model, double noise, double change) {
        List<Outcome> outcomes = IntStream.range(0, STUDIES)
                .parallel()
                .mapToObj(seed -> study(new SplittableRandom(seed), model, noise, change))
                .toList();
        System.out.println("| "
                + String.join(
                        " | ",
                        model.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ", " + Figures.rounded(100 * noise)
                                + "% a block, " + (change == 0 ? "identical" : "3% loss"),
                        share(outcomes, one -> one.verdict().changed()),
                        share(outcomes, one -> one.verdict() == Verdict.REGRESSION),
                        share(outcomes, one -> one.verdict() == Verdict.NO_CHANGE),
                        Figures.rounded(Sample.median(outcomes.stream().mapToDouble(Outcome::blocks))))
                + " |");
    }

    private static Outcome study(SplittableRandom random, NoiseModel model, double noise, double change) {
        List<RunResult> baseline = new ArrayList<>();
        List<RunResult> candidate = new ArrayList<>();
        for (int block = 0; block < MOST_BLOCKS; block++) {
            double tps = 10_000 * Math.exp(MACHINE_NOISE * random.nextGaussian());
            double ownNoise = noise / Math.sqrt(2);
            baseline.add(side("a", "b", block, tps * Math.exp(ownNoise * model.draw(random))));
            candidate.add(side("b", "a", block, tps * (1 + change) * Math.exp(ownNoise * model.draw(random))));
        }
        int blocks = FIRST_LOOK - 1;
        Standing standing;
        do {
            blocks++;
            standing = Standing.of(
                    new Arm("a", baseline.subList(0, blocks)), new Arm("b", candidate.subList(0, blocks)), Rules.USUAL);
        } while (!standing.settled() && blocks < MOST_BLOCKS);
        return new Outcome(standing.comparison().verdict(), blocks);
    }

    private static RunResult side(String variant, String against, int block, double tps) {
        return RunResult.ofFigures(variant + block, variant, Parameters.NONE, tps, null, null)
                .with(new Block("block-" + block, against, "1", 20, true), null);
    }

    private static String share(List<Outcome> outcomes, Predicate<Outcome> which) {
        return Figures.fixed(100.0 * outcomes.stream().filter(which).count() / outcomes.size(), 1) + "%";
    }
}

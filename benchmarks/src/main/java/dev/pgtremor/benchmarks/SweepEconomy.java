package dev.pgtremor.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.sweep.plan.Hooks;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.schedule.Attempt;
import dev.pgtremor.sweep.schedule.Ending;
import dev.pgtremor.sweep.schedule.Schedule;
import dev.pgtremor.sweep.schedule.Slot;
import dev.pgtremor.sweep.schedule.Turn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How many runs {@code repeats: auto} takes and what it finds, beside ten fixed repeats, on seeded simulations. */
final class SweepEconomy {
    private static final int STUDIES = 1000;
    private static final int FIXED_REPEATS = 10;
    private static final double RUN_NOISE = 0.02;
    private static final double[] LOSSES = {0, 0.03, 0.1, 0.3};

    /** One study's number of runs and its verdict, and what was true at each of its points. */
    private record Outcome(int runs, Ending ending, Comparison comparison, List<Double> losses) {
        /** Its points with such a loss that were called changed, and all of them. */
        long points(double loss, boolean called) {
            return IntStream.range(0, losses.size())
                    .filter(i -> losses.get(i) == loss
                            && (!called || comparison.points().get(i).verdict().changed()))
                    .count();
        }
    }

    private SweepEconomy() {}

    static void measure() {
        System.out.println("| true loss | repeats | runs | called changed | called no change | stopped as no change |"
                + " points called changed, by their loss |\n|---|---|---|---|---|---|---|");
        for (double loss : LOSSES) {
            rows(pct(loss) + " at 8 points", NoiseModel.NORMAL, random -> Collections.nCopies(8, loss));
        }
        rows(
                "one of these at each of 8 points",
                NoiseModel.NORMAL,
                random -> Stream.generate(() -> LOSSES[random.nextInt(LOSSES.length)])
                        .limit(8)
                        .toList());
        rows("10% at 1 of 8 points", NoiseModel.NORMAL, random -> List.of(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.1));
        rows("2% at 8 points", NoiseModel.NORMAL, random -> Collections.nCopies(8, 0.02));
        rows("0% at 8 points, heavy tails", NoiseModel.HEAVY_TAILED, random -> Collections.nCopies(8, 0.0));
        rows("0% at 8 points, two modes", NoiseModel.TWO_MODES, random -> Collections.nCopies(8, 0.0));
        for (double loss : List.of(0.0, 0.02, 0.1)) {
            rows(pct(loss) + " at a lone point", NoiseModel.NORMAL, random -> List.of(loss));
        }
    }

    private static void rows(String name, NoiseModel model, Function<SplittableRandom, List<Double>> losses) {
        for (boolean auto : List.of(true, false)) {
            List<Outcome> all = IntStream.range(0, STUDIES)
                    .parallel()
                    .mapToObj(seed -> study(seed, auto, model, losses))
                    .toList();
            Function<Predicate<Outcome>, String> share =
                    test -> pct((double) all.stream().filter(test).count() / STUDIES);
            String points = DoubleStream.of(LOSSES)
                    .filter(loss -> all.stream().anyMatch(one -> one.points(loss, false) > 0))
                    .mapToObj(loss -> pct(loss) + ": "
                            + pct((double) all.stream()
                                            .mapToLong(one -> one.points(loss, true))
                                            .sum()
                                    / all.stream()
                                            .mapToLong(one -> one.points(loss, false))
                                            .sum()))
                    .collect(joining(", "));
            System.out.println(Stream.of(
                            name,
                            auto ? "auto" : String.valueOf(FIXED_REPEATS),
                            Figures.fixed(
                                    all.stream()
                                            .mapToInt(Outcome::runs)
                                            .average()
                                            .orElseThrow(),
                                    1),
                            share.apply(one -> one.comparison().verdict().changed()),
                            share.apply(one -> one.comparison().verdict() == Verdict.NO_CHANGE),
                            share.apply(one ->
                                    one.comparison().verdict() == Verdict.NO_CHANGE && one.ending() == Ending.SETTLED),
                            points)
                    .collect(joining(" | ", "| ", " |")));
        }
    }

    /** The product's own schedule decides each run, and its own comparison the verdict. */
    private static Outcome study(
            int seed, boolean auto, NoiseModel model, Function<SplittableRandom, List<Double>> truth) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Double> losses = truth.apply(random);
        Plan plan = plan(losses.size(), auto, seed);
        Schedule schedule = new Schedule(plan);
        List<Attempt> done = new ArrayList<>();
        Turn turn = schedule.next(done);
        while (turn instanceof Slot slot) {
            double loss = slot.variant().equals("b") ? losses.get(plan.points().indexOf(slot.point())) : 0;
            double tps = 10_000 * (1 - loss) * Math.exp(RUN_NOISE * model.draw(random));
            done.add(new Attempt(
                    slot,
                    RunResult.ofFigures(
                            "run-" + done.size(), slot.variant(), slot.point().values(), tps, null, null),
                    10));
            turn = schedule.next(done);
        }
        return new Outcome(
                done.size(), (Ending) turn, schedule.standings(done).get(0).comparison(), losses);
    }

    private static Plan plan(int points, boolean auto, int seed) {
        Hooks none = new Hooks(List.of(), List.of(), List.of(), List.of());
        return new Plan(
                Path.of(""),
                "simulated",
                Stream.of("a", "b")
                        .map(name -> new Variant(
                                name, null, new Variant.Existing(Map.of(), null), Map.of(), List.of(), List.of(), none))
                        .toList(),
                Point.grid(Map.of(
                        Point.CLIENTS,
                        IntStream.rangeClosed(1, points)
                                .mapToObj(String::valueOf)
                                .toList())),
                Duration.ofSeconds(10),
                Duration.ZERO,
                auto ? null : FIXED_REPEATS,
                null,
                seed,
                List.of(),
                Rules.USUAL);
    }

    private static String pct(double share) {
        return Figures.fixed(100 * share, 1).replace(".0", "") + "%";
    }
}

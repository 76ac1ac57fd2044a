package dev.pgtremor.sweep.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Standing;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A study in randomised blocks. A block is one run of each variant at one point, and a round is one block of each point.
 *
 * <p>In a paired study, the runs that are scheduled are those of the other variants, and each brings one of the baseline with it.
 *
 * <p>What comes next depends only on the plan and on the runs that have been made, so a study that is resumed goes on
 * as if it had never stopped.
 */
public record Schedule(Plan plan) {
    /** With no time budget, {@code repeats: auto} takes no more runs than this many fixed repeats would. */
    public static final int USUAL_MOST_REPEATS = 10;

    /** A paired study's blocks are short, and a small change takes about ten of them to prove. */
    private static final int PAIRED_MOST_REPEATS = 40;

    /** From this many points on, two rounds measure the noise well enough to steer by. Fewer points get three. */
    private static final int MANY_POINTS = 4;

    /** The rounds that are made whatever the results. */
    public int fixedRounds() {
        // A pair has half the degrees of freedom of two runs. An even number also lets each side go first as often.
        int few = plan.paired() == null ? 3 : 4;
        return requireNonNullElse(plan.repeats(), plan.points().size() < MANY_POINTS ? few : 2);
    }

    /** The runs of those rounds, in their order. */
    public List<Slot> fixedSlots() {
        return IntStream.range(0, fixedRounds())
                .boxed()
                .flatMap(round -> pointsOf(round).stream().flatMap(point -> block(point, round).stream()))
                .flatMap(slot -> together(slot).stream())
                .toList();
    }

    /** The runs that are made at once with one that {@link #next} gave. Each side of a pair goes first in every second block. */
    public List<Slot> together(Slot slot) {
        if (plan.paired() == null) {
            return List.of(slot);
        }
        List<Slot> pair = shuffled(
                List.of(new Slot(slot.point(), plan.variants().get(0).name(), slot.repeat()), slot),
                slot.point().values() + " " + slot.variant() + " sides " + (slot.repeat() - 1) / 2);
        if (slot.repeat() % 2 == 0) {
            Collections.reverse(pair);
        }
        return pair;
    }

    /** A time budget may end the study sooner. */
    public int mostRuns() {
        int usual = plan.paired() == null ? USUAL_MOST_REPEATS : Math.min(PAIRED_MOST_REPEATS, mostRepeats());
        int rounds = requireNonNullElse(plan.repeats(), plan.budget() == null ? usual : mostRepeats());
        return rounds * plan.points().size() * plan.runsPerPoint();
    }

    /** How long the rest will take at most, going by the runs so far. */
    public double secondsLeft(List<Attempt> done) {
        double perRun = plan.expectedRoundSeconds() / plan.points().size() / plan.runsPerPoint();
        double left = Math.max(0, mostRuns() - done.size()) * perRun * slowness(done);
        return plan.budget() == null
                ? left
                : Math.max(0, Math.min(left, plan.budget().toSeconds() - spent(done)));
    }

    public Turn next(List<Attempt> done) {
        Map<Point, List<Attempt>> byPoint = done.stream()
                .filter(attempt -> plan.paired() == null
                        || !attempt.slot()
                                .variant()
                                .equals(plan.variants().get(0).name()))
                .collect(Collectors.groupingBy(attempt -> attempt.slot().point()));
        ToIntFunction<Point> blocks = point -> scheduled().stream()
                .mapToInt(variant -> runs(byPoint, point, variant.name()))
                .min()
                .orElseThrow();
        // A block that has begun is always finished, or one side would have a run that the other lacks.
        Optional<Slot> rest = plan.points().stream()
                .filter(point -> byPoint.getOrDefault(point, List.of()).size()
                        > blocks.applyAsInt(point) * scheduled().size())
                .flatMap(point -> block(point, blocks.applyAsInt(point)).stream())
                .filter(slot -> runs(byPoint, slot.point(), slot.variant()) < slot.repeat())
                .findFirst();
        if (rest.isPresent()) {
            return rest.get();
        }
        int round = plan.points().stream().mapToInt(blocks).min().orElseThrow();
        Turn turn = round < fixedRounds()
                ? pointsOf(round).stream()
                        .filter(point -> blocks.applyAsInt(point) == round)
                        .map(point -> block(point, round).get(0))
                        .findFirst()
                        .orElseThrow()
                : plan.repeats() != null ? Ending.COMPLETE : steered(done, blocks);
        // The first round is made whatever it costs: without it, some points would have no result at all.
        return turn instanceof Slot slot && round > 0 && !affordable(slot, done) ? Ending.BUDGET : turn;
    }

    /** Each other variant against the baseline. */
    public List<Standing> standings(List<Attempt> done) {
        Arm baseline = Attempt.arm(done, plan.variants().get(0).name());
        return plan.variants().stream()
                .skip(1)
                .map(variant -> Standing.of(baseline, Attempt.arm(done, variant.name()), plan.rules()))
                .toList();
    }

    public static double spent(List<Attempt> done) {
        return done.stream().mapToDouble(Attempt::seconds).sum();
    }

    private List<Variant> scheduled() {
        return plan.variants()
                .subList(plan.paired() == null ? 0 : 1, plan.variants().size());
    }

    /** A series holds only so many runs, and a paired baseline's has those of all its pairs. */
    private int mostRepeats() {
        return Arm.SERIES_LIMIT / (plan.paired() == null ? 1 : scheduled().size());
    }

    private Turn steered(List<Attempt> done, ToIntFunction<Point> blocks) {
        List<Standing> standings = standings(done);
        if (standings.stream().allMatch(Standing::settled)) {
            return Ending.SETTLED;
        }
        return done.stream()
                .filter(attempt ->
                        standings.stream().anyMatch(standing -> attempt.result().equals(standing.again())))
                .map(attempt -> attempt.slot().point())
                .min(Comparator.comparingInt(blocks))
                .<Turn>map(point -> block(point, blocks.applyAsInt(point)).get(0))
                .orElse(Ending.NO_RESULTS);
    }

    private boolean affordable(Slot first, List<Attempt> done) {
        List<Attempt> atPoint = done.stream()
                .filter(attempt -> attempt.slot().point().equals(first.point()))
                .toList();
        double blockS = plan.runsPerPoint() * plan.expectedSeconds(first.point()) * slowness(atPoint);
        return done.size() < mostRuns()
                && first.repeat() <= mostRepeats()
                && (plan.budget() == null
                        || spent(done) + blockS <= plan.budget().toSeconds());
    }

    /** How much longer the runs have taken than the plan alone suggests. */
    private double slowness(List<Attempt> done) {
        return done.isEmpty()
                ? 1
                : spent(done)
                        / done.stream()
                                .mapToDouble(attempt ->
                                        plan.expectedSeconds(attempt.slot().point()))
                                .sum();
    }

    private List<Point> pointsOf(int round) {
        return shuffled(plan.points(), "round " + round);
    }

    /** Every second block of a point mirrors the one before it, so that no variant goes first more often by luck. */
    private List<Slot> block(Point point, int number) {
        List<Variant> order = shuffled(scheduled(), point.values() + " pair " + number / 2);
        if (number % 2 == 1) {
            Collections.reverse(order);
        }
        return order.stream()
                .map(variant -> new Slot(point, variant.name(), number + 1))
                .toList();
    }

    private <T> List<T> shuffled(List<T> items, String purpose) {
        List<T> order = new ArrayList<>(items);
        String seed = new Digest().add(plan.seed() + " " + purpose).hex();
        Collections.shuffle(order, new Random(HexFormat.fromHexDigitsToLong(seed)));
        return order;
    }

    private static int runs(Map<Point, List<Attempt>> byPoint, Point point, String variant) {
        return (int) byPoint.getOrDefault(point, List.of()).stream()
                .filter(attempt -> attempt.slot().variant().equals(variant))
                .count();
    }
}

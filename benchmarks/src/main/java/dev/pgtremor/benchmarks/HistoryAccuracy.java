package dev.pgtremor.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.Course;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.verdicts.Rules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How well changes of level are found and placed, on seeded histories that are looked at after every run. */
final class HistoryAccuracy {
    static final int HISTORIES = 500;
    private static final int REVISIONS = 200;
    private static final double RUN_NOISE = 0.02;

    /** A change comes no nearer than this to either end. */
    private static final int MARGIN = 10;

    /**
     * What a history is made of.
     *
     * @param revisionNoise the standard deviation of an offset that all runs of a revision share
     * @param length the revisions that the change takes, which is 1 for a step
     */
    private record Truth(
            String name,
            NoiseModel model,
            double revisionNoise,
            int points,
            int runs,
            double loss,
            int length,
            Trouble trouble) {
        Truth(String name, NoiseModel model, double revisionNoise, int points, int runs, double loss, int length) {
            this(name, model, revisionNoise, points, runs, loss, length, Trouble.NONE);
        }
    }

    /** What real histories have besides noise. */
    private enum Trouble {
        NONE,
        /** One run, five revisions before the change, has 60% of the throughput. */
        WILD_RUN,
        /** Ten revisions that scatter by 50%, and ten calm ones, come before the history. */
        ROUGH_PAST,
        /** A fifth of the runs have 70% of the throughput. */
        SLOW_MODE,
        /** A sine of 5% with a period of 20 revisions. It has run for 45 revisions before the history. */
        CYCLE;

        /** How many revisions come before those that are scored. */
        int lead() {
            return this == CYCLE ? 45 : this == ROUGH_PAST ? 20 : 0;
        }

        double ofRevision(int revision, SplittableRandom random) {
            return switch (this) {
                case ROUGH_PAST -> revision < -10 ? Math.exp(0.5 * random.nextGaussian()) : 1;
                case CYCLE -> 1 + 0.05 * Math.sin(2 * Math.PI * revision / 20);
                default -> 1;
            };
        }

        double ofRun(boolean isTheWildOne, SplittableRandom random) {
            return switch (this) {
                case WILD_RUN -> isTheWildOne ? 0.6 : 1;
                case SLOW_MODE -> random.nextInt(5) == 0 ? 0.7 : 1;
                default -> 1;
            };
        }
    }

    /**
     * One history.
     *
     * @param raised how often a finding was opened, counting also those that were later taken back
     */
    private record Outcome(int begins, int raised, List<History.Change> changes) {
        Optional<History.Change> found() {
            return changes.stream()
                    .filter(change ->
                            change.kind() == Finding.Kind.REGRESSION && Integer.parseInt(change.foundAt()) >= begins)
                    .findFirst();
        }

        boolean placed() {
            return found().filter(change -> Math.abs(Integer.parseInt(change.revision()) - begins) <= 1)
                    .isPresent();
        }
    }

    private HistoryAccuracy() {}

    /** A history with a loss takes five times as long as a flat one, so their number can be chosen. */
    static void measure(int withALoss) {
        System.out.println("| flat history | false alarms in 1,000 revisions |\n|---|---|");
        for (Truth truth : List.of(
                new Truth("normal noise", NoiseModel.NORMAL, 0, 1, 3, 0, 1),
                new Truth("heavy tails", NoiseModel.HEAVY_TAILED, 0, 1, 3, 0, 1),
                new Truth("two modes", NoiseModel.TWO_MODES, 0, 1, 3, 0, 1),
                new Truth("2% more between revisions", NoiseModel.NORMAL, 0.02, 1, 3, 0, 1),
                new Truth("one run a revision", NoiseModel.NORMAL, 0, 1, 1, 0, 1),
                new Truth("four points", NoiseModel.NORMAL, 0, 4, 3, 0, 1),
                new Truth(
                        "one run a revision, a fifth of them 30% slower",
                        NoiseModel.NORMAL, 0, 1, 1, 0, 1, Trouble.SLOW_MODE),
                new Truth("after a rough past", NoiseModel.NORMAL, 0, 1, 3, 0, 1, Trouble.ROUGH_PAST),
                new Truth("a cycle of 5% every 20 revisions", NoiseModel.NORMAL, 0, 1, 3, 0, 1, Trouble.CYCLE))) {
            double raised = histories(truth, HISTORIES).stream()
                    .mapToInt(Outcome::raised)
                    .sum();
            System.out.println(
                    "| " + truth.name() + " | " + Figures.fixed(1000 * raised / HISTORIES / REVISIONS, 2) + " |");
        }
        System.out.println("\n| loss | found | within one revision | raised once, and nothing else | called a creep |"
                + " median revisions until found |\n|---|---|---|---|---|---|");
        for (Truth truth : List.of(
                new Truth("5% step", NoiseModel.NORMAL, 0, 1, 3, 0.05, 1),
                new Truth("5% step, heavy tails", NoiseModel.HEAVY_TAILED, 0, 1, 3, 0.05, 1),
                new Truth("5% step, 2% more between revisions", NoiseModel.NORMAL, 0.02, 1, 3, 0.05, 1),
                new Truth("5% step at four points", NoiseModel.NORMAL, 0, 4, 3, 0.05, 1),
                new Truth("5% step after a rough past", NoiseModel.NORMAL, 0, 1, 3, 0.05, 1, Trouble.ROUGH_PAST),
                new Truth(
                        "10% step after a wild run, one run a revision",
                        NoiseModel.NORMAL, 0, 1, 1, 0.1, 1, Trouble.WILD_RUN),
                new Truth("2% step", NoiseModel.NORMAL, 0, 1, 3, 0.02, 1),
                new Truth("20% step", NoiseModel.NORMAL, 0, 1, 3, 0.2, 1),
                new Truth("5% creep over 100 revisions", NoiseModel.NORMAL, 0, 1, 3, 0.05, 100),
                new Truth("10% creep over 30 revisions", NoiseModel.NORMAL, 0, 1, 3, 0.1, 30))) {
            row(truth, histories(truth, withALoss));
        }
    }

    private static void row(Truth truth, List<Outcome> all) {
        Function<Predicate<Outcome>, String> share =
                test -> Figures.fixed(100.0 * all.stream().filter(test).count() / all.size(), 1) + "%";
        System.out.println(Stream.of(
                        truth.name(),
                        share.apply(one -> one.found().isPresent()),
                        truth.length() == 1 ? share.apply(Outcome::placed) : "",
                        share.apply(one -> one.raised() == 1 && one.found().isPresent()),
                        share.apply(one -> one.found()
                                .filter(change -> change.shape() == History.Shape.CREEP)
                                .isPresent()),
                        Figures.rounded(Sample.median(all.stream()
                                .flatMap(
                                        one -> one
                                                .found()
                                                .map(change -> Integer.parseInt(change.foundAt()) - one.begins() + 1)
                                                .stream())
                                .mapToDouble(Integer::doubleValue))))
                .collect(joining(" | ", "| ", " |")));
    }

    private static List<Outcome> histories(Truth truth, int count) {
        return IntStream.range(0, count)
                .parallel()
                .mapToObj(seed -> history(seed, truth))
                .toList();
    }

    private static Outcome history(int seed, Truth truth) {
        SplittableRandom random = new SplittableRandom(seed);
        int begins = random.nextInt(MARGIN, REVISIONS - MARGIN - truth.length() + 1);
        Timeline timeline = new Timeline("simulated", "master", Rules.USUAL);
        Set<String> open = Set.of();
        int raised = 0;
        for (int revision = -truth.trouble().lead(); revision < REVISIONS; revision++) {
            double share = Math.max(0, Math.min(1, (revision - begins + 1.0) / truth.length()));
            double level = 10_000
                    * (1 - truth.loss() * share)
                    * Math.exp(truth.revisionNoise() * random.nextGaussian())
                    * truth.trouble().ofRevision(revision, random);
            for (int run = 0; run < truth.runs() * truth.points(); run++) {
                timeline.add(run(
                        revision,
                        run % truth.points(),
                        level
                                * Math.exp(RUN_NOISE * truth.model().draw(random))
                                * truth.trouble().ofRun(revision == begins - 5 && run == 0, random)));
                Set<String> before = open;
                open = timeline.changes().stream()
                        .filter(change -> !change.undone())
                        .map(History.Change::id)
                        .collect(Collectors.toSet());
                raised += revision < 0
                        ? 0
                        : (int) open.stream().filter(id -> !before.contains(id)).count();
            }
        }
        return new Outcome(begins, raised, timeline.changes());
    }

    private static RunResult run(int revision, int point, double tps) {
        return new RunResult(
                "run",
                0,
                RunStatus.COMPLETE,
                null,
                null,
                "simulated",
                "master",
                String.valueOf(revision),
                false,
                Parameters.of(Map.of("clients", String.valueOf(point + 1))),
                revision,
                0,
                null,
                0,
                null,
                tps,
                null,
                null,
                null,
                null,
                0,
                null,
                null,
                Course.UNKNOWN);
    }
}

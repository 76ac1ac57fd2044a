package dev.pgtremor.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.inputs.ImportOptions;
import dev.pgtremor.producers.inputs.PastRuns;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How often verdicts and findings are wrong, on seeded simulations and on real identical runs, beside two common tests. */
final class VerdictAccuracy {
    private static final int STUDIES = 2000;
    private static final int STUDIES_WITH_EVERY_LOOK = 1000;
    private static final int SECONDS = 20;
    private static final double RUN_NOISE = 0.02;
    private static final double SECOND_NOISE = 0.03;

    private static final List<Predicate<Study>> ONE_LOOK =
            List.of(study -> study.verdict().changed(), Study::mannWhitneyOnRuns, Study::studentOnSeconds);
    private static final List<Predicate<Study>> EVERY_LOOK = List.of(
            study -> study.ever(Study::finding),
            study -> study.ever(Study::mannWhitneyOnRuns),
            study -> study.ever(Study::studentOnSeconds));

    private VerdictAccuracy() {}

    static void measure() {
        System.out.println("| studies | pgtremor | Mann-Whitney on runs | t-test on seconds |\n|---|---|---|---|");
        for (NoiseModel model : NoiseModel.values()) {
            String noise = model.name().toLowerCase(Locale.ROOT).replace('_', ' ');
            for (int points : List.of(1, 8)) {
                for (int each : List.of(1, 2, 3, 5, 10)) {
                    row(
                            noise + ", identical, " + points + " x " + each + ", one look",
                            STUDIES,
                            seed -> simulated(seed, model, points, each, 0),
                            ONE_LOOK);
                }
                row(
                        noise + ", identical, " + points + " x 1 to 10, every look",
                        STUDIES_WITH_EVERY_LOOK,
                        seed -> simulated(seed, model, points, 10, 0),
                        EVERY_LOOK);
            }
            row(
                    noise + ", 3% loss, 8 x 3, one look",
                    STUDIES,
                    seed -> simulated(seed, model, 8, 3, -0.03),
                    List.of(study -> study.verdict().worse(), Study::mannWhitneyOnRuns, Study::studentOnSeconds));
            row(
                    noise + ", 3% loss, 8 x 1 to 10, every look",
                    STUDIES_WITH_EVERY_LOOK,
                    seed -> simulated(seed, model, 8, 10, -0.03),
                    EVERY_LOOK);
        }
        List<Study.Run> real = real(Path.of("benchmarks/recordings/same"));
        row("real identical runs, random halves, one look", STUDIES, seed -> halves(seed, real), ONE_LOOK);
        row("real identical runs, random halves, every look", STUDIES, seed -> halves(seed, real), EVERY_LOOK);
        PairedAccuracy.measure();
    }

    private static void row(String name, int count, IntFunction<Study> make, List<Predicate<Study>> methods) {
        List<Study> studies = IntStream.range(0, count).mapToObj(make).toList();
        System.out.println(methods.stream()
                .map(method -> Figures.fixed(
                                100.0 * studies.parallelStream().filter(method).count() / count, 1) + "%")
                .collect(joining(" | ", "| " + name + " | ", " |")));
    }

    private static Study simulated(int seed, NoiseModel model, int points, int each, double change) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Study.Run> runs = new ArrayList<>();
        for (int i = 0; i < 2 * points * each; i++) {
            boolean candidate = i % 2 == 1;
            double tps = 10_000 * (candidate ? 1 + change : 1) * Math.exp(RUN_NOISE * model.draw(random));
            double[] jitter =
                    DoubleStream.generate(random::nextGaussian).limit(SECONDS).toArray();
            double meanJitter = DoubleStream.of(jitter).sum() / SECONDS;
            runs.add(Study.Run.of(
                    candidate,
                    i,
                    i / 2 % points,
                    tps,
                    DoubleStream.of(jitter)
                            .map(z -> tps * (1 + SECOND_NOISE * (z - meanJitter)))
                            .toArray()));
        }
        return new Study(runs);
    }

    private static Study halves(int seed, List<Study.Run> real) {
        List<Study.Run> shuffled = new ArrayList<>(real);
        Collections.shuffle(shuffled, new Random(new SplittableRandom(seed).nextLong()));
        return new Study(IntStream.range(0, shuffled.size())
                .mapToObj(i -> Study.Run.of(
                        i % 2 == 1,
                        i,
                        0,
                        requireNonNull(shuffled.get(i).result().tps()),
                        shuffled.get(i).seconds()))
                .toList());
    }

    private static List<Study.Run> real(Path folder) {
        List<Study.Run> runs = new ArrayList<>();
        List<Double> seconds = new ArrayList<>();
        RunVisitor collector = RunVisitor.ofEach(event -> {
            if (event.data() instanceof Interval interval) {
                seconds.add(interval.tps());
            } else if (event.data() instanceof Summary summary) {
                runs.add(Study.Run.of(
                        false,
                        0,
                        0,
                        requireNonNull(summary.tps()),
                        seconds.stream().mapToDouble(Double::doubleValue).toArray()));
                seconds.clear();
            }
        });
        new PastRuns(new ArchiveStore(folder), new ImportOptions(Labels.NONE, 0, 0), TableOptions.USUAL, 0)
                .showing(collector)
                .add(folder.toString())
                .requireAll();
        return runs;
    }
}

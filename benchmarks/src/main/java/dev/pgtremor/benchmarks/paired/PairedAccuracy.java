package dev.pgtremor.benchmarks.paired;

import static dev.pgtremor.benchmarks.paired.Lab.say;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.sweep.turns.Pinning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** How soon paired studies find a planted loss, how often they find one that is not there, and whether its size is right. */
public final class PairedAccuracy {
    private static final int PLANTED = 8;
    private static final int COMPARED = 3;
    private static final int IDENTICAL = 12;
    private static final int FLIPS = 1000;
    private static final Set<String> CHANGES = Set.of("regression", "improvement", "mixed");

    /** With the time to make the clusters, a study then ends within three minutes. */
    private static final int PLANTED_BUDGET_S = 170;

    private static final Map<String, String> TWICE = Map.of("twice.sql", Experiment.SELECT + """
            \\if random(1, 100) <= :twice
            SELECT abalance FROM pgbench_accounts WHERE aid = :aid;
            \\endif
            """);

    private static final String TWICE_PLAN = """
            pgbench: [-n, -M, prepared, -c, 4, -f, twice.sql]
            variants:
              once: {pgbench: [-D, twice=0]}
              twice: {pgbench: [-D, twice=3]}
            """;

    /** The installations are those that OLD and NEW name, as in examples/idle-connections.yaml. */
    static final Experiment VERSIONS = Experiment.of("versions", 200, """
            design: paired
            profile: true
            budget: 3m
            pgbench: [-S, -M, prepared]
            grid: {clients: 4, idle_connections: 2000}
            variants:
              old: {install: "${OLD:-/usr/lib/postgresql/13}"}
              new: {install: "${NEW:-/usr/lib/postgresql/14}"}
            """);

    /** Both tps of a block. */
    private record Pair(double baseline, double candidate) {}

    private PairedAccuracy() {}

    public static void measure(List<String> arguments) throws IOException {
        Map<String, Lab.Part> parts = new LinkedHashMap<>();
        parts.put("planted", PairedAccuracy::planted);
        parts.put("width", PairedAccuracy::width);
        parts.put("identical", PairedAccuracy::identical);
        parts.put("sizes", LossSizes::measure);
        parts.put("versions", lab -> lab.run(List.of(VERSIONS)));
        parts.put("slowdown", lab -> lab.run(List.of(slowdown())));
        Lab.measure("paired", parts, arguments);
    }

    /**
     * The candidate's client is pgbench under {@code run}, which is on the other CPUs and stands still with it. The sampler's
     * backend is on the measured CPU. The study's own samplers are off.
     */
    private static Experiment slowdown() {
        Pinning cpus = Pinning.of(null);
        return Experiment.of("slowdown", 240, """
                design: paired
                duration: 4s
                warmup: 1s
                repeats: 200
                budget: 220s
                pgbench: [-S, -M, prepared, -c, 4]
                variants:
                  without: {client: [pgbench]}
                  with: {client: [taskset, -c, '%s', '%s', run, --, taskset, -c, '%s', pgbench]}
                """.formatted(cpus.spare(), Lab.LAUNCHER, cpus.measured()))
                .flagged("--sample", "off");
    }

    private static List<Experiment> plantedStudies(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> Experiment.of(
                                "planted-" + i, 180, "design: paired\nbudget: " + PLANTED_BUDGET_S + "s\n" + TWICE_PLAN)
                        .with(TWICE)
                        .loadedIfEven(i))
                .toList();
    }

    private static void planted(Lab lab) throws IOException {
        List<Lab.Result> results = lab.run(plantedStudies(PLANTED));
        if (!results.isEmpty()) {
            say(
                    "%d of %d were called a regression within 3 minutes; the median took %.0f s and gave %+.1f%%",
                    results.stream()
                            .filter(result -> result.verdict().equals("regression") && result.wallS() <= 180)
                            .count(),
                    results.size(),
                    Sample.median(results.stream().mapToDouble(Lab.Result::wallS)),
                    Sample.median(results.stream().mapToDouble(Lab.Result::changePct)));
        }
    }

    /** Each interleaved study has the load of a paired one, and gets the time that that one took. */
    private static void width(Lab lab) throws IOException {
        List<Double> ratios = new ArrayList<>();
        for (Lab.Result paired : lab.run(plantedStudies(COMPARED))) {
            long seconds = paired.json().path("seconds").asLong();
            String name = paired.experiment().name();
            Experiment interleaved = Experiment.of(
                            name + "-interleaved",
                            seconds + 10,
                            "duration: 2s\nrepeats: 200\nbudget: " + seconds + "s\n" + TWICE_PLAN)
                    .with(TWICE)
                    .loadedIfEven(Integer.parseInt(name.replaceAll("\\D", "")));
            lab.run(List.of(interleaved)).forEach(result -> ratios.add(result.widthPct() / paired.widthPct()));
        }
        if (!ratios.isEmpty()) {
            say(
                    "in %d studies of each, the paired interval is in the median %.1f times narrower",
                    ratios.size(), Sample.median(ratios.stream().mapToDouble(Double::doubleValue)));
        }
    }

    /** Read-only and writing, each with and without a load. All but the first two are profiled, for the other benchmark. */
    static List<Experiment> identicalStudies() {
        List<Experiment> studies = new ArrayList<>();
        for (int number = 1; number <= IDENTICAL; number++) {
            boolean writing = (number - 1) / 2 % 2 == 1;
            String plan = """
                    design: paired
                    budget: 1m
                    profile: %s
                    pgbench: [%s, -M, prepared, -c, 4]
                    variants: {one: {}, other: {}}
                    """.formatted(number > 2, writing ? "-N" : "-S");
            studies.add(Experiment.of("identical-" + number + (writing ? "-writing" : "-reading"), 68, plan)
                    .loadedIfEven(number));
        }
        return studies;
    }

    private static void identical(Lab lab) throws IOException {
        List<Lab.Result> results = lab.run(identicalStudies());
        if (results.isEmpty()) {
            return;
        }
        List<List<Pair>> studies = results.stream().map(PairedAccuracy::blocks).toList();
        Sample all = Sample.of(studies.stream()
                .flatMap(List::stream)
                .mapToDouble(pair -> 100 * Math.log(pair.candidate() / pair.baseline())));
        say(
                "%d of %d were called changed; their %d blocks have a mean of %+.2f%% and a standard deviation of %.1f%%",
                results.stream()
                        .filter(result -> CHANGES.contains(result.verdict()))
                        .count(),
                results.size(),
                all.size(),
                all.mean(),
                Math.sqrt(all.variance()));
        Random random = new Random(1);
        long changed = studies.stream()
                .mapToLong(blocks -> IntStream.range(0, FLIPS)
                        .filter(flip -> changedWhenFlipped(blocks, random))
                        .count())
                .sum();
        say(
                "with %d random sign flips of each study's blocks, %.2f%% were called changed",
                FLIPS, 100.0 * (double) changed / FLIPS / studies.size());
    }

    private static List<Pair> blocks(Lab.Result result) {
        Map<Integer, Map<String, Double>> byRepeat = new TreeMap<>();
        for (JsonNode run : result.json().path("runs")) {
            byRepeat.computeIfAbsent(run.path("repeat").asInt(), repeat -> new TreeMap<>())
                    .put(run.path("variant").asText(), run.path("tps").asDouble());
        }
        return byRepeat.values().stream()
                .map(sides -> new Pair(sides.getOrDefault("one", Double.NaN), sides.getOrDefault("other", Double.NaN)))
                .toList();
    }

    /** By the product's own verdict. */
    private static boolean changedWhenFlipped(List<Pair> blocks, Random random) {
        List<RunResult> baseline = new ArrayList<>();
        List<RunResult> candidate = new ArrayList<>();
        for (Pair pair : blocks) {
            boolean flip = random.nextBoolean();
            String block = String.valueOf(baseline.size());
            baseline.add(side(block, "a", "b", flip ? pair.candidate() : pair.baseline()));
            candidate.add(side(block, "b", "a", flip ? pair.baseline() : pair.candidate()));
        }
        return Comparisons.compare(new Arm("a", baseline), new Arm("b", candidate), Rules.USUAL)
                .verdict()
                .changed();
    }

    private static RunResult side(String block, String variant, String against, double tps) {
        return RunResult.ofFigures(variant + block, variant, Parameters.NONE, tps, null, null)
                .with(new Block(block, against, "1", 20, true), null);
    }
}

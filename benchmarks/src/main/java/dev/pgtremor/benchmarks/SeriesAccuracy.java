package dev.pgtremor.benchmarks;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.inputs.ImportOptions;
import dev.pgtremor.producers.inputs.PastRuns;
import dev.pgtremor.producers.live.Benchmark;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.RunOptions;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.ToolCache;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** Records real series in which some runs meet a planted factor, and prints what their fluctuation was blamed on. */
final class SeriesAccuracy {
    private static final int RUNS = 8;
    private static final int RUN_SECONDS = 5;
    private static final List<String> SCRIPTS = List.of("tpcb-like", "simple-update", "select-only");

    private final ThrowawayServer server;
    private final ArchiveStore archives;
    private final Random random;

    private SeriesAccuracy(ThrowawayServer server, ArchiveStore archives, long seed) {
        this.server = server;
        this.archives = archives;
        random = new Random(seed);
    }

    /** Takes a seed and the number of series for each factor, or the folder of an earlier pass, which is then scored again. */
    static void measure(List<String> arguments) throws Exception {
        String first = arguments.isEmpty() ? "1" : arguments.get(0);
        boolean isSeed = first.matches("\\d+");
        Path home =
                Path.of(isSeed ? "benchmarks/target/series/" + first : first).toAbsolutePath();
        if (isSeed) {
            Folders.remove(home);
            record(home, Long.parseLong(first), arguments.size() > 1 ? Integer.parseInt(arguments.get(1)) : 4);
        }
        score(home);
        System.out.println("the runs are in " + home);
    }

    /** Commits do not wait for the disk. A run that does has CPU time to spare, and two of the factors then cost it nothing. */
    private static void record(Path home, long seed, int each) throws Exception {
        Installation postgres = Installation.find(null, new ToolCache(home.resolve("tools"), System.err::println));
        try (ThrowawayServer server = ThrowawayServer.start(
                postgres,
                List.of(
                        "shared_buffers=1GB",
                        "max_wal_size=20GB",
                        "checkpoint_timeout=1h",
                        "synchronous_commit=off"))) {
            server.initialise(10);
            SeriesAccuracy accuracy = new SeriesAccuracy(server, new ArchiveStore(home), seed);
            List<PlantedFactor> plan = new ArrayList<>();
            for (PlantedFactor factor : PlantedFactor.values()) {
                plan.addAll(Collections.nCopies(factor == PlantedFactor.NONE ? each / 2 * 3 : each, factor));
            }
            Collections.shuffle(plan, accuracy.random);
            for (int number = 0; number < plan.size(); number++) {
                accuracy.series(number + 1, plan.get(number));
            }
        }
    }

    /** The experiment's name holds the truth, which the analysis never looks at. */
    private void series(int number, PlantedFactor factor) throws Exception {
        String experiment = String.format(Locale.ROOT, "%02d-%s", number, factor.cause());
        // A checkpoint costs a read-only run nothing.
        String script = SCRIPTS.get(random.nextInt(factor == PlantedFactor.CHECKPOINT ? 2 : SCRIPTS.size()));
        String clients = random.nextBoolean() ? "4" : "8";
        List<Integer> order = new ArrayList<>(IntStream.range(0, RUNS).boxed().toList());
        Collections.shuffle(order, random);
        List<Integer> planted = factor == PlantedFactor.NONE ? List.of() : order.subList(0, 2 + random.nextInt(3));
        double strength = random.nextDouble();
        for (int run = 0; run < RUNS; run++) {
            PlantedFactor now = planted.contains(run) ? factor : PlantedFactor.NONE;
            RunResult result = now.during(server, strength, () -> run(experiment, script, clients));
            System.err.println(String.format(
                    Locale.ROOT, "%s %s %s: %.0f tps", experiment, result.id(), now.cause(), result.tps()));
        }
    }

    private RunResult run(String experiment, String script, String clients) throws Exception {
        Terminal silent = new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
        return new Recorder(archives, Optional::empty, silent, Clock.systemUTC())
                .record(
                        new Benchmark(
                                List.of(
                                        server.pgbench(),
                                        "-n",
                                        "-b",
                                        script,
                                        "-c",
                                        clients,
                                        "-j",
                                        "2",
                                        "-T",
                                        String.valueOf(RUN_SECONDS)),
                                server.environment()),
                        new RunOptions(
                                new Labels(experiment, "same", null, false, Parameters.NONE),
                                null,
                                Duration.ofSeconds(1),
                                RunStart.DEFAULT_PAUSE_FLOOR_MS),
                        new Recorder.Observer() {})
                .reports()
                .get(0)
                .result();
    }

    /** A series is right if one of its findings names the planted factor, and none names one of the other two. */
    private static void score(Path home) {
        List<Series> all = Series.of(new PastRuns(
                        new ArchiveStore(home),
                        new ImportOptions(Labels.NONE, RunStart.DEFAULT_PAUSE_FLOOR_MS, 0),
                        TableOptions.USUAL,
                        0)
                .addArchive()
                .counting());
        List<String> plantable =
                List.of(PlantedFactor.LOCK.cause(), PlantedFactor.CPU.cause(), PlantedFactor.CHECKPOINT.cause());
        int planted = 0;
        int named = 0;
        int falselyNamed = 0;
        System.out.println("| series | script | CV | causes |\n|---|---|---|---|");
        for (Series series : all) {
            String truth = series.key().experiment().replaceFirst("\\d+-", "");
            List<Finding> findings = Series.findingsOfEach(all).apply(series);
            findings.forEach(finding -> System.err.println(series.key().experiment() + " " + finding.describe()));
            List<String> causes = findings.stream()
                    .map(finding -> String.valueOf(finding.cause()))
                    .distinct()
                    .toList();
            List<String> blamed = causes.stream().filter(plantable::contains).toList();
            planted += plantable.contains(truth) ? 1 : 0;
            named += blamed.equals(List.of(truth)) ? 1 : 0;
            falselyNamed += !plantable.contains(truth) && !blamed.isEmpty() ? 1 : 0;
            System.out.println(String.format(
                    Locale.ROOT,
                    "| %s | %s | %.1f%% | %s |",
                    series.key().experiment(),
                    series.key().workload().get("script"),
                    series.summary().cvPct(),
                    causes.isEmpty() ? "no finding" : String.join(", ", causes)));
        }
        System.out.println(
                "the planted factor was named in " + named + " of " + planted + " series; of " + (all.size() - planted)
                        + " series without one, " + falselyNamed + " got one of " + String.join(", ", plantable));
    }
}

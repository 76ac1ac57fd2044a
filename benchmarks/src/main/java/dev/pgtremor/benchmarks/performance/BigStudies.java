package dev.pgtremor.benchmarks.performance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** What a large study costs the stack, beside a tenth of that size, and how long another experiment's alert waits meanwhile. */
final class BigStudies {
    private static final String INPUT = "study";
    private static final int TRIES = 5;

    private BigStudies() {}

    /** Writes a study of a size, and returns how many series it has. */
    private interface Writer {
        int write(Path input, int size) throws IOException;
    }

    private record Cost(double jvmS, double influxS, double replayS, double slowestAlertS) {}

    static void points(Bench bench) throws Exception {
        tenfold(bench, "a table of %,d points", 2000, BigStudies::wideTable);
        wideTable(bench.home.resolve(INPUT), 2000);
        List<ProcessBuilder> commands = List.of(
                bench.pgtremor("compare", INPUT, "--baseline", "master", "--candidate", "patched"),
                bench.pgtremor("report", INPUT, "-o", "report.html"));
        double[][] seconds = new double[commands.size()][TRIES];
        for (int round = 0; round < TRIES; round++) {
            for (int i = 0; i < commands.size(); i++) {
                seconds[i][round] = Bench.time(commands.get(i)).seconds();
            }
        }
        double compareS = Bench.percentile(DoubleStream.of(seconds[0]), 50);
        double reportS = Bench.percentile(DoubleStream.of(seconds[1]), 50);
        bench.row(
                "`report` of 2,000 points | %.1f s, %.1f times | its `compare`: %.1f s",
                reportS, reportS / compareS, compareS);
    }

    static void runs(Bench bench) throws Exception {
        tenfold(bench, "%,d runs at 25 points", 5000, BigStudies::longTable);
    }

    static void revisions(Bench bench) throws Exception {
        tenfold(bench, "%,d revisions of 3 runs", 1000, BigStudies::history);
    }

    private static void tenfold(Bench bench, String what, int size, Writer writer) throws Exception {
        Cost small = replay(writer, size / 10);
        Cost large = replay(writer, size);
        bench.row(
                "the stack's CPU for a replay of " + what
                        + " | %.1f s, %.1f times; influxd %.1f s; whole command %.1f s; other alerts within %.1f s"
                        + " | a tenth of that size: %.1f s",
                size,
                large.jvmS(),
                large.jvmS() / small.jvmS(),
                large.influxS(),
                large.replayS(),
                large.slowestAlertS(),
                small.jvmS());
    }

    /** Each replay gets a stack that has just started. */
    private static Cost replay(Writer writer, int size) throws Exception {
        try (Bench bench = new Bench();
                AlertProbe alerts = new AlertProbe(bench)) {
            int series = writer.write(bench.home.resolve(INPUT), size);
            Bench.Stack stack = bench.up();
            double jvmS = cpuSeconds(Stream.of(stack.jvm()));
            double influxS = cpuSeconds(stack.jvm().descendants());
            alerts.start(stack.kafka());
            double replayS = Bench.time(bench.pgtremor("replay", INPUT)).seconds();
            double slowestAlertS = alerts.slowestSeconds();
            Cost cost = new Cost(
                    cpuSeconds(Stream.of(stack.jvm())) - jvmS,
                    cpuSeconds(stack.jvm().descendants()) - influxS,
                    replayS,
                    slowestAlertS);
            Number stored = (Number) requireNonNull(stack.influx()
                    .query("SELECT count(runs) FROM \"series\" WHERE experiment = '" + Labels.DEFAULT + "'")
                    .get(0)
                    .get("count"));
            if (stored.intValue() != series) {
                throw new IllegalStateException("InfluxDB holds " + stored + " of " + series + " series");
            }
            return cost;
        }
    }

    private static double cpuSeconds(Stream<ProcessHandle> processes) {
        return processes
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .mapToDouble(cpu -> cpu.toMillis() / 1000.0)
                .sum();
    }

    /** One run a side at each number of clients. */
    private static int wideTable(Path input, int points) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        List<String> lines = new ArrayList<>(List.of("clients master patched"));
        for (int clients = 1; clients <= points; clients++) {
            lines.add(clients + " " + tps(1, random) + " " + tps(0.97, random));
        }
        Files.write(input, lines);
        return 2 * points;
    }

    /** No series has more runs than it keeps. */
    private static int longTable(Path input, int runs) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        List<String> lines = new ArrayList<>(List.of("variant clients tps"));
        for (int run = 0; run < runs; run += 2) {
            lines.add("master " + (1 + run / 2 % 25) + " " + tps(1, random));
            lines.add("patched " + (1 + run / 2 % 25) + " " + tps(0.97, random));
        }
        Files.write(input, lines);
        return 2 * 25;
    }

    /** Archives of a variant that loses 5% four times. */
    private static int history(Path input, int revisions) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        Files.createDirectories(input);
        for (int run = 0; run < 3 * revisions; run++) {
            int revision = run / 3;
            int losses = 5 * revision / revisions;
            Labels labels = new Labels(Labels.DEFAULT, "master", "r" + revision, false, Parameters.NONE);
            List<Event> events = MadeUpRun.summaryOnly(
                    "run-" + run, labels, 1_700_000_000_000L + 60_000L * run, tps(Math.pow(0.95, losses), random));
            Files.write(
                    input.resolve("run-" + run + ".jsonl"),
                    events.stream()
                            .map(event -> new String(Codec.encode(event), UTF_8))
                            .toList());
        }
        return revisions;
    }

    /** With 2% noise. */
    private static double tps(double level, SplittableRandom random) {
        return Figures.thousandths(10_000 * level * Math.exp(0.02 * random.nextGaussian()));
    }
}

package dev.pgtremor.benchmarks.performance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How long it takes to list and to export a home of thousands of runs, without their cached results and with them. */
final class BigHome {
    private static final int RUNS = 5000;
    private static final int EXPERIMENTS = 10;

    /** A run's result is as large after ten seconds as after an hour, so only the first call depends on this. */
    private static final int SECONDS = 10;

    private static final int TRIES = 5;

    private BigHome() {}

    static void measure(Bench bench) throws IOException {
        ArchiveStore store = new ArchiveStore(bench.home);
        Files.createDirectories(store.folder());
        IntStream.range(0, RUNS).parallel().forEach(i -> write(store, i));
        // The first command of a build makes its class-data archive.
        Bench.time(bench.pgtremor("--version"));
        Bench.Timed first = Bench.time(bench.pgtremor("export", "--per", "run"));
        bench.row(
                "`export --per run` of %,d sampled runs of %d s, first call | %.1f s |",
                RUNS, SECONDS, first.seconds());
        if (!repeat(bench, RUNS, "export", "--per", "run").equals(first.output())) {
            throw new IllegalStateException("the cache changed what export prints");
        }
        repeat(bench, RUNS / EXPERIMENTS, "runs", "--experiment", "study-3");
        repeat(bench, RUNS, "runs", "--status", "complete");
    }

    /** Checks that each call prints a heading and so many runs, and returns the output of the last. */
    private static String repeat(Bench bench, int runs, String... arguments) {
        double[] seconds = new double[TRIES];
        String output = "";
        for (int i = 0; i < TRIES; i++) {
            Bench.Timed call = Bench.time(bench.pgtremor(arguments));
            seconds[i] = call.seconds();
            output = call.output();
            if (output.lines().count() != runs + 1) {
                throw new IllegalStateException(String.join(" ", arguments) + " did not print " + runs + " runs");
            }
        }
        bench.row(
                "`%s`, which prints %,d of them, later calls | median %.2f s | slowest of %d: %.2f s",
                String.join(" ", arguments),
                runs,
                Bench.percentile(DoubleStream.of(seconds), 50),
                TRIES,
                Bench.percentile(DoubleStream.of(seconds), 100));
        return output;
    }

    /** Every fifth run has a pause, and so a finding, and every tenth has a note. */
    private static void write(ArchiveStore store, int number) {
        long startMs = 1_700_000_000_000L + 60_000L * number;
        Labels labels = new Labels(
                "study-" + number * EXPERIMENTS / RUNS,
                number % 2 == 0 ? "master" : "patched",
                "r" + number / 20,
                false,
                Parameters.of(Map.of(
                        "scale",
                        number % 4 < 2 ? "10" : "100",
                        "script",
                        "select-only",
                        "protocol",
                        "prepared",
                        "threads",
                        "4")));
        String id = ArchiveStore.newRunId(startMs);
        MadeUpRun run = new MadeUpRun(id, labels, startMs, new MadeUp(number));
        List<Event> events = new ArrayList<>(run.start());
        while (run.second() < SECONDS) {
            events.add(run.progress(number % 5 == 0 && run.second() == SECONDS - 2));
            events.addAll(run.samples());
        }
        events.addAll(run.circumstances());
        events.addAll(run.end());
        try {
            Files.write(
                    store.folder().resolve(id + ".jsonl"),
                    events.stream()
                            .map(event -> new String(Codec.encode(event), UTF_8))
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (number % 10 == 0) {
            store.notes().record(events.get(0), "the fan was set to " + number + " rpm", startMs);
        }
    }
}

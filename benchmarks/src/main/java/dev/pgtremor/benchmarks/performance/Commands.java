package dev.pgtremor.benchmarks.performance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.programs.Folders;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** How long the offline commands take to start, and how they grow with their input. */
final class Commands {
    private static final int TRIES = 15;

    private Commands() {}

    /** Writes an input of a size, and returns the command that reads it. */
    private interface Job {
        ProcessBuilder prepare(int size) throws IOException;
    }

    static void start(Bench bench) throws IOException {
        Files.writeString(
                bench.home.resolve("Empty.java"), "class Empty { public static void main(String[] none) {} }");
        Bench.time(bench.program(Bench.java() + "c", "Empty.java"));
        MadeUp madeUp = new MadeUp();
        for (String side : List.of("a", "b")) {
            Files.writeString(bench.home.resolve(side), madeUp.output(10) + madeUp.output(10) + madeUp.output(10));
        }
        double[] own = new double[TRIES];
        double[] empty = new double[TRIES];
        for (int i = 0; i < TRIES; i++) {
            own[i] = 1000
                    * Bench.time(bench.pgtremor("compare", "--baseline", "a", "--candidate", "b"))
                            .seconds();
            empty[i] = 1000
                    * Bench.time(bench.program(Bench.java(), "-cp", ".", "Empty"))
                            .seconds();
        }
        double ownMs = Bench.percentile(DoubleStream.of(own), 50);
        double emptyMs = Bench.percentile(DoubleStream.of(empty), 50);
        bench.row(
                "`compare` of two small logs, whole process | %.0f ms, %.1f times | an empty Java program: %.0f ms",
                ownMs, ownMs / emptyMs, emptyMs);
    }

    static void growth(Bench bench) throws IOException {
        MadeUp madeUp = new MadeUp();
        tenfold(
                bench,
                "`analyze`, by lines of a log",
                2_000_000,
                lines -> bench.pgtremor(
                        "analyze",
                        madeUp.log(bench.home.resolve("log.1"), lines).toString()));
        tenfold(
                bench,
                "`analyze`, by seconds of a run",
                30_000,
                seconds -> bench.pgtremor(
                        "analyze",
                        Files.writeString(bench.home.resolve("long"), madeUp.output(seconds))
                                .toString()));
        tenfold(
                bench,
                "`compare`, by runs in an experiment",
                200,
                runs -> archived(bench, madeUp, runs)
                        .pgtremor("compare", "--baseline", "study/a", "--candidate", "study/b"));
        tenfold(
                bench,
                "`runs`, by archives in a home",
                200,
                runs -> archived(bench, madeUp, runs).pgtremor("runs"));
    }

    /** A sampled day with a pause every ten seconds, and a tenth of it. */
    static void day(Bench bench) throws IOException {
        Path usage = bench.home.resolve("usage");
        // The first command of a build makes its class-data archive.
        Bench.time(bench.pgtremor("--version"));
        for (int seconds : List.of(86_400, 8640)) {
            Path archive = bench.home.resolve(seconds + ".jsonl");
            try (Writer out = Files.newBufferedWriter(archive)) {
                MadeUpRun run = new MadeUpRun("day", "study", 1_700_000_000_000L, new MadeUp());
                write(run.start(), out);
                while (run.second() < seconds) {
                    write(List.of(run.progress(run.second() % 10 == 9)), out);
                    write(run.samples(), out);
                }
                write(run.end(), out);
            }
            for (ProcessBuilder command : List.of(
                    bench.pgtremor("analyze", archive.toString()),
                    bench.pgtremor("report", archive.toString(), "-o", "day.html"))) {
                String name = command.command().get(1);
                Bench.time(Bench.before(command, "time", "-q", "-f", "%U %S %M", "-o", usage.toString()));
                String[] figures = Files.readString(usage).strip().split(" ", -1);
                bench.row(
                        "`%s` of %,d sampled seconds, with a pause in every tenth | %.1f CPU s, %d MB |",
                        name,
                        seconds,
                        Double.parseDouble(figures[0]) + Double.parseDouble(figures[1]),
                        Long.parseLong(figures[2]) / 1024);
            }
        }
    }

    private static void write(List<Event> events, Writer out) throws IOException {
        for (Event event : events) {
            out.write(new String(Codec.encode(event), UTF_8) + "\n");
        }
    }

    private static void tenfold(Bench bench, String what, int size, Job job) throws IOException {
        double[] seconds = new double[2];
        long[] megabytes = new long[2];
        Path peak = bench.home.resolve("peak");
        for (int i = 0; i < 2; i++) {
            seconds[i] = Bench.time(Bench.before(
                            job.prepare(i == 0 ? size : 10 * size), "time", "-q", "-f", "%M", "-o", peak.toString()))
                    .seconds();
            megabytes[i] = Long.parseLong(Files.readString(peak).strip()) / 1024;
        }
        bench.row(
                "%s: %,d | %.1f s, %d MB | a tenth of that: %.1f s, %d MB",
                what, 10 * size, seconds[1], megabytes[1], seconds[0], megabytes[0]);
    }

    /** Runs of 30 seconds, with samples. */
    private static Bench archived(Bench bench, MadeUp madeUp, int runs) throws IOException {
        Path folder = new ArchiveStore(bench.home).folder();
        Folders.remove(folder);
        for (int i = 0; i < runs; i++) {
            MadeUpRun run = new MadeUpRun("run-" + i, "study", 1_700_000_000_000L + 60_000L * i, madeUp);
            List<Event> events = new ArrayList<>(run.start());
            while (run.second() < 30) {
                events.add(run.progress(false));
                events.addAll(run.samples());
            }
            events.addAll(run.end());
            Files.write(
                    Files.createDirectories(folder).resolve("run-" + i + ".jsonl"),
                    events.stream()
                            .map(event -> new String(Codec.encode(event), UTF_8))
                            .toList());
        }
        return bench;
    }
}

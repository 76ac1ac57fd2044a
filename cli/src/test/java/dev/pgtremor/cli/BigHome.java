package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.cli.pipeline.HomeRuns;
import dev.pgtremor.core.Digest;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.dashboards.PageServer;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** A made-up home of 2,000 runs, and its live page. Tests stand in for the topics, and remove any run that they add. */
final class BigHome implements AutoCloseable {
    static final int RUNS = 2000;
    static final String NOTE = "cold cache after the reboot " + Browser.HOSTILE;
    static final String LONG_NAME = "lock_free_snapshot_building_with_a_dense_xid_array";

    /** The second at whose end the run "long" has its one dip. */
    static final int DIP_S = 5005;

    final Path folder = Files.createTempDirectory("big-home");
    final ArchiveStore store = new ArchiveStore(folder);

    private final Sinks.Many<Snapshot> snapshots = Sinks.many().replay().all();
    private final Random random = new Random(1);
    private final PageServer page;
    private int written;

    BigHome() throws IOException {
        Files.createDirectories(store.folder());
        addExperiments();
        addLongRuns();
        for (int run = 0; written < RUNS; run++) {
            int clients = List.of(1, 8, 16, 32, 80).get(run % 5);
            add(
                    "run-%04d".formatted(run),
                    labels("load-" + run / 100, run / 5 % 2 == 0 ? "master" : "patched", null, "clients", clients),
                    1000 * Math.sqrt(clients) * (1 + 0.04 * random.nextGaussian()),
                    1);
        }
        store.notes()
                .record(Recordings.events("run-0777", Labels.NONE, List.of()).get(0), NOTE, 1);
        store.sourceNames().record("run-0042", "mails/from-the-list.log");
        page = new PageServer(
                0,
                (onDeleted, onCaughtUp) -> snapshots.asFlux().doFirst(onCaughtUp),
                run -> Flux.never(),
                new HomeRuns(store));
        Product.eventually().alias("the page has read the home").until(this::loaded);
    }

    /** These differ only in the middle. */
    static String revision(int night) {
        return "REL_19_STABLE-nightly-2026-03-%02d-%s"
                .formatted(night + 1, new Digest().add("same").hex().repeat(2));
    }

    String url(String fragment) {
        return page.url() + "/#/" + fragment;
    }

    void publish(Snapshot snapshot) {
        snapshots.tryEmitNext(snapshot).orThrow();
    }

    /** Archives a run that started a minute after the one before. */
    Path add(String id, Labels labels, double tps, double latencyMs) throws IOException {
        Summary summary = new Summary(
                "pgbench", "18", Parameters.NONE, 1.0, 1L, null, tps, null, null, latencyMs, 1.0, null, null);
        return add(id, Recordings.events(id, labels, List.of(summary)));
    }

    @Override
    public void close() throws IOException {
        page.close();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private boolean loaded() throws IOException {
        return new ObjectMapper()
                .readTree(URI.create(page.url() + "/events.json").toURL())
                .get("loaded")
                .asBoolean();
    }

    private void addExperiments() throws IOException {
        for (int run = 0; run < 14; run++) {
            int night = Math.min(run, 11);
            double tps = (night < 7 ? 1000 : 800) * (1 + 0.005 * random.nextGaussian());
            add("night-%02d".formatted(run), labels("nightly", LONG_NAME, revision(night), "clients", 4), tps, 4);
        }
        for (int run = 0; run < 12; run++) {
            boolean patched = run % 2 == 1;
            int rate = run < 6 ? 100 : 200;
            double latencyMs = (patched ? 3 : 2) * (1 + 0.02 * random.nextGaussian());
            add(
                    "limited-" + run,
                    labels("limited", patched ? LONG_NAME : "master", null, "rate", rate),
                    rate,
                    latencyMs);
        }
        for (int run = 0; run < 22; run++) {
            add("many-" + run, labels("many", "v" + run % 11, null, "clients", 4), 1000 + run, 4);
        }
        for (int run = 0; run < 10; run++) {
            add("odd-" + run, labels("odd", "master", null, "clients", 4), run == 6 ? 500 : 1000 + run, 4);
        }
    }

    private void addLongRuns() throws IOException {
        List<Payload> seconds = IntStream.rangeClosed(1, 9000)
                .<Payload>mapToObj(second ->
                        Interval.of(second - 1, second, second == DIP_S ? 1000 : 10_000 + second % 7, 0.8, 0.3))
                .toList();
        add("long", Recordings.events("long", Labels.NONE, seconds));
        String usual = "IO:WALSync=.6 IO:WALWrite=.6 IO:DataFileRead=.6 LWLock:WALWrite=.6 LWLock:WALInsert=.6"
                + " Lock:transactionid=.6 Lock:tuple=.5 Client:ClientRead=.5 LWLock:ProcArray=.4 IO:SLRURead=.4";
        add(
                "locked",
                new SampledRun()
                        .seeing(usual)
                        .steady(30)
                        .seeing("Lock:relation=8")
                        .pause()
                        .seeing(usual)
                        .steady(29)
                        .ended());
    }

    private Path add(String id, List<Event> run) throws IOException {
        long laterMs = 60_000L * written++;
        return Files.write(
                store.folder().resolve(id + ".jsonl"),
                run.stream()
                        .map(event -> new Event(
                                id,
                                event.seq(),
                                event.timeMs() + laterMs,
                                event.source(),
                                event.experiment(),
                                event.variant(),
                                event.data()))
                        .map(event -> new String(Codec.encode(event), UTF_8))
                        .toList());
    }

    private static Labels labels(String experiment, String variant, String revision, String parameter, int value) {
        return new Labels(
                experiment, variant, revision, false, Parameters.of(Map.of(parameter, String.valueOf(value))));
    }
}

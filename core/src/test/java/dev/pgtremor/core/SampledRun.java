package dev.pgtremor.core;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.Numbering;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/** A made-up run of 8 clients at 10,000 tps, whose samples come just before each progress line. */
public final class SampledRun {
    private static final Map<String, Double> USUAL_SERVER = Map.of(
            "connections",
            8.0,
            "sessions_per_s",
            0.0,
            "vacuums_busy",
            0.0,
            "checkpoint_running",
            0.0,
            "checkpoint_busy",
            0.0,
            "checkpoint_syncing",
            0.0,
            "wal_fpi_per_s",
            10.0,
            "wal_bytes_per_s",
            5e6,
            "commits_per_s",
            1e4);
    private static final Map<String, Double> USUAL_HOST = Map.of(
            "cpus",
            4.0,
            "runnable",
            5.0,
            "cpu_idle_pct",
            5.0,
            "cpu_steal_pct",
            0.0,
            "pressure_memory_pct",
            0.0,
            "pressure_io_pct",
            1.0,
            "disk_busy_pct",
            10.0);

    private final Numbering numbering = new Numbering("run", Labels.NONE).startingAt(Recordings.START_MS);
    private final List<Event> events = new ArrayList<>();
    private final Map<String, Double> figures = new HashMap<>();
    private final Map<String, Culprit> suspects = new HashMap<>();
    private final Random random = new Random(1);
    private int second;

    public SampledRun() {
        this(true);
    }

    public SampledRun(boolean serverIsLocal) {
        this(serverIsLocal, Labels.NONE);
    }

    public SampledRun(boolean serverIsLocal, Labels labels) {
        add(
                Event.CLIENT,
                new RunStart(
                        "pgbench",
                        labels,
                        Parameters.of(Map.of("clients", "8")),
                        List.of(),
                        75,
                        1000L,
                        RunStart.Origin.LIVE));
        add(Event.SERVER, new ServerInfo("18.0", 180000, 0, "tcp", serverIsLocal, Map.of()));
    }

    /**
     * Sets what the samples show from now on, such as "runnable=20 Lock:relation=8". All else is as usual. A figure of the
     * host that is usually absent is written as "host.throttled_pct".
     */
    public SampledRun seeing(String changes) {
        figures.clear();
        suspects.clear();
        Stream.of(changes.split(" "))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("="))
                .forEach(pair -> figures.put(pair[0], Double.valueOf(pair[1])));
        return this;
    }

    /** Adds a suspect to what the samples show. */
    public SampledRun suspecting(String role, Culprit culprit) {
        suspects.put(role, culprit);
        return this;
    }

    public SampledRun steady(int seconds) {
        return at(seconds, 10_000);
    }

    public SampledRun at(int seconds, double tps) {
        return at(seconds, i -> tps);
    }

    /** Each second's throughput is within 1% of what the function gives for it. */
    public SampledRun at(int seconds, IntToDoubleFunction tps) {
        for (int i = 0; i < seconds; i++) {
            double noisy = tps.applyAsDouble(i) * (0.99 + 0.02 * random.nextDouble());
            samples().line(noisy, 0.3);
        }
        return this;
    }

    /** A second in which all clients wait for 600 ms. */
    public SampledRun pause() {
        return samples().pauseUnsampled();
    }

    public SampledRun pauseUnsampled() {
        return line(4000, Math.sqrt(8 * 600.0 * 600 / 4000));
    }

    /** The samples of the second that has just been reported. */
    public SampledRun lateSamples() {
        second--;
        samples();
        second++;
        return this;
    }

    public SampledRun add(String source, Payload data) {
        events.add(numbering.next(Recordings.START_MS + 1000L * second, source, data));
        return this;
    }

    public List<Event> ended() {
        return Stream.concat(
                        events.stream(),
                        Stream.of(numbering.next(
                                Recordings.START_MS + 1000L * second, Event.CLIENT, new RunEnd(0, false))))
                .toList();
    }

    public List<Finding> findings() {
        return Recordings.report(ended()).findings();
    }

    private SampledRun line(double tps, double stddevMs) {
        second++;
        return add(
                Event.CLIENT,
                Interval.of(
                        second - 1,
                        second,
                        tps,
                        figures.getOrDefault("connections", 8.0) < 8
                                ? 1000 * figures.get("connections") / tps
                                : 8000 / tps,
                        stddevMs));
    }

    private SampledRun samples() {
        Map<String, Double> server = new HashMap<>(USUAL_SERVER);
        Map<String, Double> host = new HashMap<>(USUAL_HOST);
        Map<String, Double> waits = new HashMap<>(Map.of(WaitSample.RUNNING, 3.0));
        figures.forEach((name, value) -> (name.contains(":")
                        ? waits
                        : host.containsKey(name) || name.startsWith("host.") ? host : server)
                .put(name.replace("host.", ""), value));
        long timeMs = Recordings.START_MS + 1000L * second + 960;
        events.add(numbering.next(timeMs, Event.SERVER, new ServerSample(server, suspects)));
        events.add(numbering.next(timeMs, Event.SERVER, new WaitSample(waits)));
        events.add(numbering.next(timeMs, Event.HOST, new HostSample(host, suspects)));
        return this;
    }
}

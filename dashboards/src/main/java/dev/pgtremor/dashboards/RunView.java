package dev.pgtremor.dashboards;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Joined;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.core.runs.RunReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One run as the front end draws it, built up from its events. Safe to read while it is fed. */
public final class RunView {
    /** Beyond this many findings in one document, only their marks are kept, for their words alone would fill megabytes. */
    private static final int MESSAGES_PER_BUCKET = 4;

    private static final int FLAME_CHARS_PER_DOCUMENT = 1_500_000;

    /** A row of waits is wide, so only this many findings keep their own. Later ones share the extremes of the whole run. */
    private static final int MOST_PINNED_WAITS = 250;

    private static final double MEGABYTE = 1e6;

    private final String id;
    private final RunFollower analysis;
    private final Map<String, Trace.Stretch> episodes = new LinkedHashMap<>();
    private final Trace progress =
            new Trace(List.of("tps", "latency", "stddev", "percentile"), Trace.Missing.UNKNOWN, episodes::values);
    private final Trace percentiles = new Trace(List.of("p50", "p99", "max"), Trace.Missing.UNKNOWN, episodes::values);
    private final Trace waits = new Trace(List.of("waiting"), Trace.Missing.ZERO, this::episodesByTheClock);
    private final Trace wal = new Trace(List.of("WAL"), Trace.Missing.UNKNOWN, List::of);
    private final Trace cpu = new Trace(List.of("busy", "steal"), Trace.Missing.UNKNOWN, List::of);
    private final LogMarks log = new LogMarks();
    private @Nullable Profile profile;
    private long nextSeq = 1;
    private long zeroMs;
    private double speed = 1;
    private boolean clockKnown;
    private boolean over;
    private boolean joined;

    /**
     * A finding, short enough to be there by the thousand.
     *
     * @param partOf the index of the recurring finding that it is a part of
     * @param quotations the culprit's query and the lines of the server's log
     */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Mark(
            Finding.Kind kind,
            @Nullable Double fromS,
            @Nullable Double toS,
            String message,
            @Nullable String cause,
            @Nullable Integer partOf,
            List<String> quotations) {}

    /** The run as it stands. */
    public record Picture(
            RunResult result,
            List<Mark> findings,
            Trace.Columns progress,
            Trace.Columns waits,
            Trace.Columns wal,
            Trace.Columns cpu,
            Trace.Columns percentiles,
            LogMarks.Shown log,
            @Nullable Flame flame) {
        public Picture(
                RunResult result,
                List<Mark> findings,
                Trace.Columns progress,
                Trace.Columns waits,
                Trace.Columns wal,
                Trace.Columns cpu,
                Trace.Columns percentiles) {
            this(result, findings, progress, waits, wal, cpu, percentiles, LogMarks.Shown.NONE, null);
        }

        public Picture(
                RunResult result,
                List<Mark> findings,
                Trace.Columns progress,
                Trace.Columns waits,
                Trace.Columns wal,
                Trace.Columns cpu) {
            this(result, findings, progress, waits, wal, cpu, new Trace.Columns(List.of(), Map.of()));
        }
    }

    public RunView(Event first) {
        this(first, new RunFollower(first));
    }

    /** For a caller that feeds the analysis itself, and then calls {@link #draw}. */
    public RunView(Event first, RunFollower analysis) {
        id = first.run();
        this.analysis = analysis;
        zeroMs = first.timeMs();
    }

    /** Takes the run's next event. One that it has had already changes nothing. */
    public synchronized void accept(Event event) {
        if (event.seq() >= nextSeq) {
            draw(event, analysis.accept(event));
        }
    }

    /** Takes an event that the analysis has had, with the findings that it changed. */
    public synchronized void draw(Event event, List<Finding> changed) {
        nextSeq = event.seq() + 1;
        changed.forEach(finding -> episodes.put(
                finding.id(),
                new Trace.Stretch(requireNonNullElse(finding.fromS(), 0.0), requireNonNullElse(finding.toS(), 0.0))));
        Payload data = event.data();
        joined |= data instanceof Joined;
        if (data instanceof Interval interval && event.source().equals(joined ? Event.COMBINED : Event.CLIENT)) {
            add(interval, event.timeMs());
        } else if (data instanceof Latencies latencies
                && !latencies.wholeRun()
                && event.source().equals(Event.CLIENT)) {
            add(latencies);
        } else if (data instanceof Profile whole && whole.wholeRun()) {
            profile = whole;
        } else if (data instanceof ServerLog entry) {
            log.add(event.timeMs(), entry);
        } else if (data instanceof WaitSample sample) {
            Map<String, Double> figures = new HashMap<>(sample.backends());
            figures.put(
                    "waiting",
                    sample.backends().entrySet().stream()
                            .filter(wait -> !wait.getKey().equals(WaitSample.RUNNING))
                            .mapToDouble(Map.Entry::getValue)
                            .sum());
            waits.add((double) event.timeMs(), figures);
        } else if (data instanceof ServerSample sample && sample.values().containsKey("wal_bytes_per_s")) {
            wal.add(
                    (double) event.timeMs(),
                    Map.of("WAL", Math.rint(sample.values().get("wal_bytes_per_s") / MEGABYTE * 1000) / 1000));
        } else if (data instanceof HostSample sample
                && sample.values().containsKey("cpu_idle_pct")
                && !event.source().equals(Event.CLIENT_HOST)) {
            cpu.add((double) event.timeMs(), cpuShares(sample.values()));
        }
    }

    /** Samples bear epoch times, and episodes the run's seconds. */
    private Collection<Trace.Stretch> episodesByTheClock() {
        return episodes.values().stream()
                .limit(MOST_PINNED_WAITS)
                .map(episode ->
                        new Trace.Stretch(zeroMs + 1000 * episode.from() / speed, zeroMs + 1000 * episode.to() / speed))
                .toList();
    }

    /** In percent of all cores. */
    private static Map<String, Double> cpuShares(Map<String, Double> values) {
        ToDoubleFunction<String> share = state -> values.getOrDefault("cpu_" + state + "_pct", 0.0);
        Map<String, Double> shares = new HashMap<>();
        shares.put("busy", Math.rint(share.applyAsDouble("user") + share.applyAsDouble("system")));
        shares.put("I/O wait", share.applyAsDouble("iowait"));
        shares.put("steal", share.applyAsDouble("steal"));
        for (String user : List.of("client", "other")) {
            Double ofOneCore = values.get(user + "_cpu_pct");
            if (ofOneCore != null) {
                shares.put(user, Math.rint(ofOneCore / values.getOrDefault("cpus", 1.0)));
            }
        }
        return shares;
    }

    /** No more will come, whether or not the run had an end. */
    public synchronized void finish() {
        over = true;
    }

    /** As fine as is fair for one of so many runs in a document. */
    public synchronized Picture picture(int runs) {
        int buckets = Math.max(20, Math.min(Trace.FINEST, 2 * Trace.FINEST / runs));
        RunReport report = over ? analysis.finish() : analysis.soFar();
        List<Mark> marks = marks(report, MESSAGES_PER_BUCKET * buckets);
        DoubleUnaryOperator elapsed =
                timeMs -> (timeMs - zeroMs) / 1000 * report.result().course().speed();
        return new Picture(
                report.result(),
                marks,
                progress.columns(buckets, seconds -> seconds),
                waits.columns(buckets / 2, elapsed),
                wal.columns(buckets, elapsed),
                cpu.columns(buckets / 2, elapsed),
                percentiles.columns(buckets / 2, seconds -> seconds),
                log.shown(buckets / 2, elapsed),
                Flame.of(
                                List.of(profile().stream().toList()),
                                Math.min(Flame.MOST_CHARS, FLAME_CHARS_PER_DOCUMENT / runs))
                        .orElse(null));
    }

    /** That of the whole run, once it has ended. */
    synchronized Optional<Profile> profile() {
        return Optional.ofNullable(profile);
    }

    String id() {
        return id;
    }

    /** Parts come last, so that it is their messages that are left out. */
    private static List<Mark> marks(RunReport report, int messages) {
        List<Finding> findings = new ArrayList<>(report.withoutParts());
        Map<String, Integer> indexes = new HashMap<>();
        findings.forEach(finding -> indexes.put(finding.id(), indexes.size()));
        report.findings().stream().filter(finding -> finding.partOf() != null).forEach(findings::add);
        List<Mark> marks = new ArrayList<>();
        for (Finding finding : findings) {
            boolean inFull = marks.size() < messages;
            marks.add(new Mark(
                    finding.kind(),
                    finding.fromS(),
                    finding.toS(),
                    inFull ? finding.message() : "",
                    finding.cause(),
                    indexes.get(finding.partOf()),
                    inFull ? finding.quotations() : List.of()));
        }
        return marks;
    }

    private void add(Interval interval, long timeMs) {
        if (!clockKnown) {
            speed = analysis.soFar().result().course().speed();
            zeroMs = timeMs - Math.round(interval.toS() * 1000 / speed);
        }
        clockKnown = true;
        // Unlike put, compute leaves out a figure that the tool did not print.
        Map<String, Double> figures = new HashMap<>(Map.of("tps", interval.tps()));
        figures.compute("latency", (name, absent) -> interval.latencyMs());
        figures.compute("stddev", (name, absent) -> interval.stddevMs());
        figures.compute("percentile", (name, absent) -> interval.percentileMs());
        progress.add(interval.toS(), figures);
    }

    private void add(Latencies latencies) {
        Map<String, Double> figures = new HashMap<>(Map.of("max", latencies.maxMs()));
        figures.compute("p50", (name, absent) -> latencies.p50Ms());
        figures.compute("p95", (name, absent) -> latencies.p95Ms());
        figures.compute("p99", (name, absent) -> latencies.p99Ms());
        figures.compute("p99.9", (name, absent) -> latencies.p999Ms());
        percentiles.add(latencies.toS(), figures);
    }
}

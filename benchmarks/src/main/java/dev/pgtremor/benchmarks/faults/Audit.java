package dev.pgtremor.benchmarks.faults;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.sinks.influx.Influx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds one site's InfluxDB and alerts against its archives, and the archives against what pgbench printed. */
final class Audit {
    private static final Map<Class<?>, String> SAMPLES =
            Map.of(ServerSample.class, "server", WaitSample.class, "waits", HostSample.class, "host");
    private static final Pattern SERVER_GONE =
            Pattern.compile("backend died|server closed the connection|recovery mode|starting up|not yet accepting");

    /** Longer than any run, and far shorter than a step of the clock. */
    private static final Duration LONGEST_RUN = Duration.ofMinutes(10);

    private static final int MOST_SHOWN = 20;

    private final Site site;
    private final Influx influx;
    private final List<String> problems = new ArrayList<>();
    private final Map<String, Long> counts = new LinkedHashMap<>();

    private Audit(Site site, Influx influx) {
        this.site = site;
        this.influx = influx;
    }

    /** Audits some runs that have ended, while others may be going. */
    static Audit ofRuns(Site site, Influx influx, List<Load.Run> runs) {
        Audit audit = new Audit(site, influx);
        audit.checkRuns(runs);
        return audit;
    }

    /** Audits all runs of a site and what is concluded across them, when all have ended. */
    static Audit ofSite(Site site, Influx influx, List<Load.Run> runs) {
        Audit audit = new Audit(site, influx);
        JsonNode analysed = audit.checkRuns(runs);
        audit.same(
                "archives", runs.size(), new ArchiveStore(site.home).archives().size());
        audit.checkAcrossRuns(analysed.get("series"));
        audit.checkOtherAlerts(analysed.get("runs"));
        return audit;
    }

    List<String> problems() {
        return List.copyOf(problems);
    }

    Map<String, Long> counts() {
        return counts;
    }

    /** Returns what analyze says of the runs. */
    private JsonNode checkRuns(List<Load.Run> runs) {
        Map<String, Load.Run> byId = runs.stream().collect(Collectors.toMap(Load.Run::id, run -> run));
        JsonNode analysed = site.json(
                Stream.concat(Stream.of("analyze"), byId.keySet().stream()).toArray(String[]::new));
        same("runs", runs.size(), analysed.get("runs").size());
        for (JsonNode run : analysed.get("runs")) {
            Load.Run seen = requireNonNull(byId.get(run.get("id").asText()));
            List<Event> events = new ArrayList<>();
            ArchiveReader.forEach(seen.archive(), events::add);
            checkArchive(seen, run, events);
            checkPoints(run, events);
            checkFindings(run);
        }
        Map<String, Long> came = alertsThatCame();
        Set<String> due = alertsDue(analysed.get("runs"), came.keySet());
        due.stream().filter(alert -> !came.containsKey(alert)).forEach(alert -> problems.add("no alert: " + alert));
        count("alerts due", due.size());
        count("alerts delivered", due.stream().filter(came::containsKey).count());
        return analysed;
    }

    private void checkArchive(Load.Run seen, JsonNode run, List<Event> events) {
        String id = run.get("id").asText();
        List<Double> recorded = events.stream()
                .flatMap(
                        event -> event.data() instanceof Interval interval ? Stream.of(interval.tps()) : Stream.empty())
                .toList();
        List<Double> printed = seen.printedTps();
        boolean cutShort = seen.killed == Load.Killed.RUN_AND_BENCHMARK;
        // A line is not shown and archived in the same instant, and a kill may fall in between.
        int lines = cutShort ? Math.max(printed.size(), recorded.size()) - 1 : Integer.MAX_VALUE;
        same(
                id + ": lines in the archive",
                printed.stream().limit(lines).toList(),
                recorded.stream().limit(lines).toList());
        String status = run.get("status").asText();
        if (!SERVER_GONE.matcher(seen.printed()).find()) {
            same(id + ": status", cutShort ? "incomplete" : "complete", status);
            same(id + ": exit status", seen.killed == Load.Killed.NONE ? 0 : 137, seen.exitStatus.join());
            same(
                    id + ": its summary reached the user",
                    !cutShort,
                    seen.printed().contains("\ntps = "));
        }
        LongSummaryStatistics times = events.stream().mapToLong(Event::timeMs).summaryStatistics();
        same(id + ": its times lie together", true, times.getMax() - times.getMin() < LONGEST_RUN.toMillis());
        count("runs " + status, 1);
    }

    private void checkPoints(JsonNode run, List<Event> events) {
        String id = run.get("id").asText();
        List<List<?>> progress = events.stream()
                .<List<?>>flatMap(event -> event.data() instanceof Interval interval
                        ? Stream.of(List.of((double) event.timeMs(), interval.tps()))
                        : Stream.empty())
                .toList();
        same(id + ": progress", progress, rows("progress", id, "time", "tps"));
        count("intervals", progress.size());
        SAMPLES.forEach((type, measurement) -> {
            List<List<Double>> times = events.stream()
                    .filter(event -> type.isInstance(event.data()))
                    .map(event -> List.of((double) event.timeMs()))
                    .toList();
            same(id + ": " + measurement, times, rows(measurement, id, "time"));
            count("samples", times.size());
        });
        same(
                id + ": its result",
                List.of(List.of(run.get("status").asText(), run.get("intervals").asDouble())),
                rows("runs", id, "status", "intervals"));
        if (run.get("tps").isNumber()) {
            same(id + ": its tps", List.of(List.of(run.get("tps").asDouble())), rows("runs", id, "tps"));
        }
    }

    private void checkFindings(JsonNode run) {
        String id = run.get("id").asText();
        String[] fields = {"id", "kind", "state", "message"};
        same(
                id + ": findings",
                run.get("findings")
                        .valueStream()
                        .map(finding -> Stream.of(fields)
                                .map(field -> finding.get(field).asText())
                                .toList()
                                .toString())
                        .sorted()
                        .toList(),
                rows("findings", id, fields).stream()
                        .filter(row -> withinRun(String.valueOf(row.get(1))))
                        .map(String::valueOf)
                        .sorted()
                        .toList());
        count("findings", run.get("findings").size());
    }

    private void checkAcrossRuns(JsonNode series) {
        same(
                "series",
                series.valueStream()
                        .map(one ->
                                one.get("id").asText() + " " + one.get("runs").asDouble() + " "
                                        + one.get("mean_tps").asDouble())
                        .sorted()
                        .toList(),
                influx.query("SELECT * FROM \"series\" WHERE current = true").stream()
                        .map(row -> row.get("id") + " " + row.get("runs") + " " + row.get("mean_tps"))
                        .sorted()
                        .toList());
        count("series", series.size());
        for (String measurement : List.of("findings", "series", "verdicts")) {
            List<String> ids = influx.query("SELECT * FROM \"" + measurement + "\"").stream()
                    .map(row -> String.valueOf(row.get("id")))
                    .toList();
            same(
                    measurement + " that stand twice",
                    0L,
                    ids.size() - ids.stream().distinct().count());
        }
    }

    /**
     * The beginning and the end of each finding. An episode of a recurring pattern may go unalerted, since the pattern's own
     * finding stands for it; but one that has fired must also be resolved.
     */
    private static Set<String> alertsDue(JsonNode runs, Set<String> came) {
        return runs.valueStream()
                .flatMap(run -> run.get("findings").valueStream())
                .filter(finding -> !finding.hasNonNull("part_of")
                        || came.contains("firing " + finding.get("id").asText()))
                .flatMap(finding -> Stream.of("firing ", "resolved ")
                        .map(status -> status + finding.get("id").asText()))
                .collect(Collectors.toSet());
    }

    /** How often each alert about a single run has come. */
    private Map<String, Long> alertsThatCame() {
        return site.alerts.stream()
                .filter(alert -> withinRun(alert.get("kind").asText()))
                .collect(Collectors.groupingBy(
                        alert -> alert.get("status").asText() + " "
                                + alert.get("id").asText(),
                        Collectors.counting()));
    }

    /** No alert has come that was not due, and each open finding across runs has its alert. */
    private void checkOtherAlerts(JsonNode runs) {
        Map<String, Long> came = alertsThatCame();
        Set<String> due = alertsDue(runs, came.keySet());
        came.keySet().stream()
                .filter(alert -> !due.contains(alert))
                .forEach(alert -> problems.add("false alert: " + alert));
        influx.query("SELECT * FROM findings WHERE state = 'open'").stream()
                .map(row -> String.valueOf(row.get("id")))
                .filter(id -> site.alerts.stream()
                        .noneMatch(alert -> alert.get("id").asText().equals(id)))
                .forEach(id -> problems.add("no alert: firing " + id));
        count(
                "alerts that came twice",
                came.values().stream().filter(times -> times > 1).count());
    }

    private List<List<Object>> rows(String measurement, String run, String... columns) {
        return influx.query("SELECT * FROM " + measurement + " WHERE run = '" + run + "'").stream()
                .map(row -> Stream.of(columns)
                        .map(column -> row.getOrDefault(column, ""))
                        .map(value -> value instanceof Number number ? (Object) number.doubleValue() : value)
                        .toList())
                .toList();
    }

    private static boolean withinRun(String kind) {
        return Finding.Kind.named(kind, "a finding").withinRun();
    }

    private void same(String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            problems.add(what + ": expected " + brief(expected) + ", and found " + brief(found));
        }
    }

    private static String brief(Object value) {
        return value instanceof List<?> list && list.size() > MOST_SHOWN
                ? list.size() + " values that end with " + list.subList(list.size() - 3, list.size())
                : value.toString();
    }

    private void count(String what, long more) {
        counts.merge(what, more, Long::sum);
    }
}

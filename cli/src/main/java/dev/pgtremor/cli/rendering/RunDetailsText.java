package dev.pgtremor.cli.rendering;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.producers.archive.Annotations;
import dev.pgtremor.producers.inputs.RunDetails;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run in full, as runs show prints it. */
public final class RunDetailsText {
    private static final DateTimeFormatter STARTED =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss xxx", Locale.ROOT);
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");

    /** The rest are summed up, since each of them is small. */
    private static final int MOST_WAITS = 8;

    private RunDetailsText() {}

    public static String of(RunDetails details, Annotations annotations) {
        RunResult run = details.report().result();
        ServerInfo server = run.server();
        List<Finding> findings = details.report().withoutParts();
        return Stream.of(
                        section("run " + run.id(), facts(details, annotations)),
                        section("settings", server == null ? List.of() : settings(server)),
                        section("tps", SecondsChart.lines(details.progress(), Interval::tps, findings)),
                        // A rate limit holds the throughput level, and a disturbance shows in the latency.
                        section(
                                "latency in ms",
                                run.course().rateLimited()
                                        ? SecondsChart.lines(details.progress(), Interval::latencyMs, findings)
                                        : List.of()),
                        section(
                                "waits, in backends on average",
                                waits(run.course().waits())),
                        section("costs", RunText.breakdown(run)),
                        section("findings", RunText.findings(details.report())))
                .filter(section -> !section.isEmpty())
                .collect(joining("\n"));
    }

    private static String section(String title, List<String> lines) {
        return lines.isEmpty()
                ? ""
                : lines.stream()
                        .map(line -> "  " + Figures.printable(line) + "\n")
                        .collect(joining("", title + "\n", ""));
    }

    private static List<String> facts(RunDetails details, Annotations annotations) {
        RunResult run = details.report().result();
        Map<String, @Nullable String> facts = new LinkedHashMap<>();
        facts.put("note", annotations.note(run.id()));
        facts.put(
                "started",
                run.startMs() > 0
                        ? STARTED.format(Instant.ofEpochMilli(run.startMs()).atZone(ZoneId.systemDefault()))
                        : null);
        facts.put("experiment", run.experiment());
        facts.put("variant", run.variant());
        facts.put("revision", run.revision());
        facts.put(
                "command",
                details.command().stream().map(RunDetailsText::quoted).collect(joining(" ")));
        facts.put("file", annotations.file(run.id()));
        facts.put("parameters", run.parameters().toString());
        facts.put("result", RunText.figures(run));
        facts.put("excluded", annotations.excluded(run.id()) ? "yes; it counts in no series and no verdict" : null);
        facts.put("tool", known(" ", run.tool(), run.toolVersion()));
        facts.put("server", run.server() == null ? null : server(run.server()));
        facts.put("host", run.host() == null ? null : host(run.host()));
        facts.put("archive", details.archive().toString());
        List<String> lines = new ArrayList<>();
        facts.forEach((name, value) -> {
            if (value != null && !value.isEmpty()) {
                lines.add(String.format(Locale.ROOT, "%-11s %s", name, value));
            }
        });
        return lines;
    }

    /** As a POSIX shell would take it. */
    private static String quoted(String word) {
        return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static String server(ServerInfo server) {
        return known(
                ", ",
                "PostgreSQL " + server.version(),
                server.connection().equals("tcp") ? "over TCP" : "over a Unix socket",
                Boolean.TRUE.equals(server.pooler()) ? "behind a pooler" : null);
    }

    private static String host(HostInfo host) {
        return known(
                ", ",
                host.name(),
                Figures.count(host.cpus(), "CPU") + (host.cpu() == null ? "" : " (" + host.cpu() + ")"),
                host.memoryBytes() == null ? null : Figures.rounded(host.memoryBytes() / (double) (1 << 30)) + " GiB",
                host.kernel() == null ? null : "kernel " + host.kernel(),
                host.hypervisor() == null ? null : "under " + host.hypervisor());
    }

    private static String known(String separator, @Nullable String... parts) {
        return Stream.of(parts).filter(Objects::nonNull).collect(joining(separator));
    }

    private static List<String> settings(ServerInfo server) {
        return server.settings().entrySet().stream()
                .map(setting -> setting.getKey() + " = " + setting.getValue())
                .toList();
    }

    private static List<String> waits(Map<String, Double> waits) {
        double all = waits.values().stream().mapToDouble(Double::doubleValue).sum();
        List<Map.Entry<String, Double>> largest = waits.entrySet().stream()
                .filter(wait -> wait.getValue() > 0)
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .toList();
        List<Map.Entry<String, Double>> shown = new ArrayList<>(largest);
        if (largest.size() > MOST_WAITS + 1) {
            List<Map.Entry<String, Double>> rest = largest.subList(MOST_WAITS, largest.size());
            shown.subList(MOST_WAITS, shown.size()).clear();
            shown.add(Map.entry(
                    rest.size() + " others",
                    rest.stream().mapToDouble(Map.Entry::getValue).sum()));
        }
        return shown.stream()
                .map(wait -> String.format(
                        Locale.ROOT, "%7.2f %5.1f%%  %s", wait.getValue(), 100 * wait.getValue() / all, wait.getKey()))
                .toList();
    }
}

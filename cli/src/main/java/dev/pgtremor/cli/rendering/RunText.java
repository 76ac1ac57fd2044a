package dev.pgtremor.cli.rendering;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.results.Breakdown;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.SeriesSummary;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.Annotations;
import dev.pgtremor.producers.inputs.PastRuns;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs and series as text. */
public final class RunText {
    private static final String NO_INTERVALS = "no progress lines to look for spikes in";

    private static final int MOST_FUNCTIONS = 5;

    private RunText() {}

    /** The last lines of a live run, whose findings have been printed already. */
    public static List<String> summary(RunReport report) {
        RunResult run = report.result();
        return List.of(
                "run " + run.id() + " " + figures(run),
                (report.findings().isEmpty() && run.intervals() == 0 ? NO_INTERVALS : counted(report.withoutParts()))
                        + (report.findings().isEmpty() ? "" : "; 'pgtremor analyze " + run.id() + "' lists them"));
    }

    /** Each run that has more to it than a number, then each series that has more than one run or a finding. */
    public static String analysis(PastRuns past, List<Series> all, Annotations annotations) {
        List<RunReport> reports = past.reports();
        Stream<String> runs = reports.stream()
                .filter(report -> report.result().tool() != null || reports.size() == 1)
                .map(report -> details(past.sourceOf(report), report, annotations));
        Function<Series, List<Finding>> findings = Series.findingsOfEach(all);
        Stream<String> series = all.stream()
                .filter(one -> one.runs().size() > 1
                        || one.runs().get(0).tool() == null
                        || !findings.apply(one).isEmpty())
                .map(one -> {
                    SeriesSummary summary = one.summary();
                    return "series " + Figures.printable(one.name()) + "\n  " + Figures.count(summary.runs(), "run")
                            + (summary.failed() > 0 ? " and " + summary.failed() + " failed" : "") + ": "
                            + (summary.runs() > 1 ? "geometric mean " : "")
                            + Figures.rounded(requireNonNull(summary.geomeanTps())) + " tps"
                            + (summary.cvPct() == null ? "" : ", CV " + Figures.fixed(summary.cvPct(), 1) + "%") + "\n"
                            + findings.apply(one).stream()
                                    .map(finding -> "  " + finding.describe() + "\n")
                                    .collect(joining());
                });
        return Stream.concat(runs, series).collect(joining("\n"));
    }

    private static String details(String source, RunReport report, Annotations annotations) {
        RunResult run = report.result();
        List<String> lines = new ArrayList<>(
                List.of(Figures.printable(source), "  " + requireNonNullElse(run.tool(), "run") + " " + figures(run)));
        if (!run.experiment().equals(Labels.DEFAULT) || !run.variant().equals(Labels.DEFAULT)) {
            lines.add("  " + Figures.printable(run.experiment() + "/" + run.variant()));
        }
        String note = annotations.note(run.id());
        if (note != null) {
            lines.add("  note: " + Figures.printable(note));
        }
        if (!run.parameters().values().isEmpty()) {
            lines.add("  " + Figures.printable(run.parameters().toString()));
        }
        breakdown(run).forEach(line -> lines.add("  " + Figures.printable(line)));
        findings(report).forEach(line -> lines.add("  " + line));
        return String.join("\n", lines) + "\n";
    }

    static List<String> findings(RunReport report) {
        List<String> lines = new ArrayList<>();
        for (Finding finding : report.withoutParts()) {
            lines.add(finding.describe());
            finding.quotations().forEach(line -> lines.add("  " + line));
        }
        if (report.result().intervals() == 0) {
            lines.add(NO_INTERVALS);
        } else if (report.findings().isEmpty()) {
            lines.add("no findings");
        }
        return lines;
    }

    static List<String> breakdown(RunResult run) {
        Breakdown breakdown = requireNonNullElse(run.breakdown(), Breakdown.NONE);
        List<String> lines = new ArrayList<>();
        Block block = run.block();
        if (block != null) {
            lines.add("in turns of " + Figures.rounded(block.turnMs()) + " ms with " + block.against() + ", on CPU "
                    + block.cpus());
        }
        List<String> used = breakdown.perTransaction().entrySet().stream()
                .filter(figure -> Figures.thousandths(figure.getValue()) > 0)
                .map(figure -> figure.getKey() + "=" + Figures.rounded(Figures.thousandths(figure.getValue())))
                .toList();
        if (!used.isEmpty()) {
            lines.add("per transaction: " + String.join(" ", used));
        }
        for (Breakdown.Statement statement : breakdown.statements()) {
            if (statement.position() == 1) {
                lines.add("statements of script " + statement.script() + ", in ms:");
            }
            lines.add(String.format(Locale.ROOT, "%9.3f  %s", statement.latencyMs(), statement.text()));
        }
        Breakdown.Functions functions = breakdown.functions();
        if (functions != null) {
            lines.add("profile, " + functions.method() + ": "
                    + functions.busiest(MOST_FUNCTIONS).stream()
                            .map(one -> one.getKey() + " "
                                    + Figures.fixed(100.0 * one.getValue() / functions.samples(), 1) + "%")
                            .collect(joining(", ")));
        }
        return lines;
    }

    public static String figures(RunResult run) {
        List<String> parts = new ArrayList<>();
        if (run.tps() != null) {
            parts.add(Figures.rounded(run.tps()) + " tps");
        }
        if (run.latencyMs() != null) {
            parts.add("latency " + Figures.rounded(run.latencyMs()) + " ms"
                    + (run.stddevMs() == null ? "" : " (stddev " + Figures.rounded(run.stddevMs()) + ")"));
        }
        Latencies logged = run.course().latencies();
        if (logged != null) {
            Stream.of(
                            Map.entry("p50", Optional.ofNullable(logged.p50Ms())),
                            Map.entry("p95", Optional.ofNullable(logged.p95Ms())),
                            Map.entry("p99", Optional.ofNullable(logged.p99Ms())),
                            Map.entry("p99.9", Optional.ofNullable(logged.p999Ms())))
                    .forEach(rank ->
                            rank.getValue().ifPresent(ms -> parts.add(rank.getKey() + " " + Figures.rounded(ms))));
            parts.add("max " + Figures.rounded(logged.maxMs()) + " ms");
        }
        parts.add(Figures.count(run.intervals(), "interval"));
        if (run.unreadableLines() > 0) {
            parts.add(Figures.count(run.unreadableLines(), "unreadable line"));
        }
        return run.status().label() + ": " + String.join(", ", parts);
    }

    private static String counted(List<Finding> findings) {
        Map<Finding.Kind, Long> counts =
                findings.stream().collect(Collectors.groupingBy(Finding::kind, TreeMap::new, Collectors.counting()));
        return findings.isEmpty()
                ? "no findings"
                : Figures.count(findings.size(), "finding") + " ("
                        + counts.entrySet().stream()
                                .map(count -> count.getKey().label() + ": " + count.getValue())
                                .collect(joining(", "))
                        + ")";
    }
}

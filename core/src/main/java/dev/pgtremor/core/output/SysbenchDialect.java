package dev.pgtremor.core.output;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Interval;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The output of sysbench 0.5 and 1.x. */
public final class SysbenchDialect implements Dialect {
    private static final String STAMP = "\\[\\s*" + NUMBER + "s\\s*\\] ";
    private static final Pattern REPORT = Pattern.compile(STAMP + "thds: (\\d{1,9}) [te]ps: " + NUMBER
            + " .*?lat \\((?<unit>ms),(?<rank>\\d{1,3})(?:\\.\\d+)?%\\): (?<latency>" + NUMBER + ")(?![\\d.])");
    private static final Pattern OLD_REPORT = Pattern.compile(STAMP + "threads: (\\d{1,9}), tps: " + NUMBER
            + ", .*?response time: (?<latency>" + NUMBER + ")(?<unit>ms|us) \\((?<rank>\\d{1,3})%\\)");
    /** sysbench.report_csv: time, threads, tps, qps, reads, writes, other, latency, errors and reconnects. */
    private static final Pattern CSV = Pattern.compile(
            "(?<![\\d.,])(\\d{1,9}),(\\d{1,9}),(\\d{1,15}\\.\\d\\d)(?:,\\d+\\.\\d\\d){4},(\\d{1,15}\\.\\d\\d)(?:,\\d+\\.\\d\\d){2}$");
    /** sysbench.report_json prints a member a line, and the latency after the others. */
    private static final Pattern JSON =
            Pattern.compile("\"(time|threads|tps|latency)\": ?(\\d{1,9}(?:\\.\\d{1,6})?),$");

    private static final Pattern QUEUE = Pattern.compile(STAMP + "queue length");
    private static final Pattern TORN = Pattern.compile(STAMP + "th");
    private static final Pattern BANNER =
            Pattern.compile("(?<![\\w/])sysbench (\\d+\\.\\d[\\w.-]*)(?: \\(using|:\\s+multi)");
    private static final Pattern ABORT = Pattern.compile("(?<!\\w)FATAL: (?! )");

    private static final List<Rule> RULES = List.of(
            Rule.parameter("Number of threads:", COUNT, "clients"),
            Rule.parameter("Target transaction rate:", COUNT, "rate"),
            Rule.of(
                    "Report intermediate results every",
                    NUMBER,
                    (draft, found) -> draft.periodS = Double.valueOf(found.group(1))),
            Rule.of("transactions:", COUNT + "\\s+\\(" + NUMBER + " per sec", (draft, found) -> {
                        draft.transactions = Long.valueOf(found.group(1));
                        draft.tps = Double.valueOf(found.group(2));
                    })
                    .opening());

    /** These words are too common to be taken for sysbench's, except within its summary. */
    private static final List<Rule> SUMMARY_RULES = List.of(
            Rule.of("total time:", NUMBER + "s", SysbenchDialect::elapsed),
            Rule.of("time elapsed:", NUMBER + "s", SysbenchDialect::elapsed),
            // A test without SQL has no line of transactions.
            Rule.of("total number of events:", COUNT, (draft, found) -> {
                if (draft.tps == null && draft.elapsedS > 0) {
                    draft.transactions = Long.valueOf(found.group(1));
                    draft.tps = draft.transactions / draft.elapsedS;
                }
            }),
            Rule.of("avg:", NUMBER, (draft, found) -> draft.latencyMs = Double.valueOf(found.group(1))),
            new Rule(
                    "percentile:",
                    Pattern.compile("(\\d{1,3})(?:th)? percentile:\\s*" + NUMBER),
                    false,
                    (draft, found) -> {
                        draft.percentile = Integer.valueOf(found.group(1));
                        draft.percentileMs = Double.valueOf(found.group(2));
                    }));

    @Override
    public String tool() {
        return "sysbench";
    }

    @Override
    public @Nullable Line read(String text, SummaryDraft soFar) {
        for (Pattern form : List.of(REPORT, OLD_REPORT)) {
            Matcher report = form.matcher(text);
            if (report.find()) {
                return new Line.Progress(progressLine(report, soFar.parameters.containsKey("rate")));
            }
        }
        Line hooked = readReportHook(text, soFar);
        if (hooked != null) {
            return hooked;
        }
        if (QUEUE.matcher(text).find()) {
            return new Line.Fact(false, draft -> draft.parameters.putIfAbsent("rate", "unknown"));
        }
        if (TORN.matcher(text).find()) {
            return new Line.Torn(true);
        }
        Matcher banner = BANNER.matcher(text);
        if (banner.find()) {
            return new Line.Banner(banner.group(1));
        }
        boolean ours = tool().equals(soFar.tool);
        if (ours && ABORT.matcher(text).find()) {
            return new Line.Abort();
        }
        Line fact = Rule.apply(RULES, text);
        if (fact == null
                && ours
                && !soFar.opened
                && (text.endsWith("General statistics:") || text.endsWith("Throughput:"))) {
            return new Line.Fact(true, draft -> {});
        }
        return fact == null && ours && soFar.opened ? Rule.apply(SUMMARY_RULES, text) : fact;
    }

    /** The reports of the two hooks that come with sysbench. They do not say which percentile their latency is. */
    private static @Nullable Line readReportHook(String text, SummaryDraft soFar) {
        boolean rateLimited = soFar.parameters.containsKey("rate");
        Matcher csv = CSV.matcher(text);
        if (csv.find()) {
            return new Line.Progress(progressLine(
                    Double.parseDouble(csv.group(1)),
                    Integer.parseInt(csv.group(2)),
                    Double.parseDouble(csv.group(3)),
                    Double.parseDouble(csv.group(4)),
                    null,
                    rateLimited));
        }
        Matcher json = JSON.matcher(text);
        if (!json.find()) {
            return null;
        }
        Map<String, Double> figures = soFar.figures;
        figures.put(json.group(1), Double.valueOf(json.group(2)));
        if (!json.group(1).equals("latency") || figures.size() < 4) {
            return Line.KNOWN;
        }
        ToDoubleFunction<String> member = name -> requireNonNull(figures.remove(name));
        return new Line.Progress(progressLine(
                member.applyAsDouble("time"),
                (int) member.applyAsDouble("threads"),
                member.applyAsDouble("tps"),
                member.applyAsDouble("latency"),
                null,
                rateLimited));
    }

    private static void elapsed(SummaryDraft draft, MatchResult found) {
        draft.elapsedS = Double.parseDouble(found.group(1));
        draft.durationS = Math.rint(draft.elapsedS);
    }

    private static ProgressLine progressLine(Matcher report, boolean rateLimited) {
        double latencyMs = Double.parseDouble(report.group("latency"))
                / (report.group("unit").equals("us") ? 1000 : 1);
        return progressLine(
                Double.parseDouble(report.group(1)),
                Integer.parseInt(report.group(2)),
                Double.parseDouble(report.group(3)),
                latencyMs,
                Integer.valueOf(report.group("rank")),
                rateLimited);
    }

    private static ProgressLine progressLine(
            double stampS, int threads, double tps, double latencyMs, @Nullable Integer rank, boolean rateLimited) {
        boolean measured = latencyMs > 0;
        return new ProgressLine(
                stampS,
                new Interval(
                        0,
                        0,
                        tps,
                        null,
                        null,
                        measured ? Double.valueOf(latencyMs) : null,
                        measured ? rank : null,
                        rateLimited,
                        null,
                        null,
                        null,
                        null,
                        null,
                        threads));
    }
}

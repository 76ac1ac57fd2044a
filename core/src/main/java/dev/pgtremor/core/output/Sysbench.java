package dev.pgtremor.core.output;

import dev.pgtremor.core.events.Interval;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The output of sysbench 0.5 and 1.x. */
final class Sysbench implements Dialect {
    private static final String STAMP = "\\[\\s*" + NUMBER + "s\\s*\\] ";
    private static final Pattern REPORT = Pattern.compile(STAMP + "thds: (\\d{1,9}) [te]ps: " + NUMBER
            + " .*?lat \\((?<unit>ms),(?<rank>\\d{1,3})(?:\\.\\d+)?%\\): (?<latency>" + NUMBER + ")(?![\\d.])");
    private static final Pattern OLD_REPORT = Pattern.compile(STAMP + "threads: (\\d{1,9}), tps: " + NUMBER
            + ", .*?response time: (?<latency>" + NUMBER + ")(?<unit>ms|us) \\((?<rank>\\d{1,3})%\\)");
    private static final Pattern QUEUE = Pattern.compile(STAMP + "queue length");
    private static final Pattern TORN = Pattern.compile(STAMP + "th");
    private static final Pattern BANNER =
            Pattern.compile("(?<![\\w/])sysbench (\\d+\\.\\d[\\w.-]*)(?: \\(using|:\\s+multi)");
    private static final Pattern ABORT = Pattern.compile("(?<!\\w)FATAL: (?! )");

    private static final List<Rule> RULES = List.of(
            Rule.of("Number of threads:", COUNT, (draft, found) -> draft.parameters.put("clients", found.group(1))),
            Rule.of("Target transaction rate:", COUNT, (draft, found) -> draft.parameters.put("rate", found.group(1))),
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
            Rule.of(
                    "total time:",
                    NUMBER + "s",
                    (draft, found) -> draft.durationS = Math.rint(Double.parseDouble(found.group(1)))),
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
                return new Line.Progress(tick(report, soFar.parameters.containsKey("rate")));
            }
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
        return fact == null && ours && soFar.opened ? Rule.apply(SUMMARY_RULES, text) : fact;
    }

    private static Tick tick(Matcher report, boolean rateLimited) {
        double latencyMs = Double.parseDouble(report.group("latency"))
                / (report.group("unit").equals("us") ? 1000 : 1);
        boolean measured = latencyMs > 0;
        return new Tick(
                Double.parseDouble(report.group(1)),
                new Interval(
                        0,
                        0,
                        Double.parseDouble(report.group(3)),
                        null,
                        null,
                        measured ? Double.valueOf(latencyMs) : null,
                        measured ? Integer.valueOf(report.group("rank")) : null,
                        rateLimited,
                        null,
                        null,
                        null,
                        null,
                        null,
                        Integer.valueOf(report.group(2))));
    }
}

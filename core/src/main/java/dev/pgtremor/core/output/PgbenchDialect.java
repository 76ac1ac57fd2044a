package dev.pgtremor.core.output;

import dev.pgtremor.core.events.Interval;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The output of pgbench 9.4 to 18. */
public final class PgbenchDialect implements Dialect {
    /** A mean of no transactions, in the spellings of several C libraries. */
    private static final String MAYBE = "(?:" + NUMBER + "|(?i:-?nan(?:\\(ind\\))?|-?inf|-?1\\.#\\w+))";

    private static final Pattern PROGRESS =
            Pattern.compile("progress: " + NUMBER + " s, " + NUMBER + " tps, lat " + MAYBE + " ms stddev " + MAYBE
                    + "(?:, " + COUNT + " failed)?(?:, (lag) " + MAYBE + " ms(?:, " + COUNT + " skipped)?)?(?:, "
                    + COUNT + " retried, " + COUNT + " retries)?"
                    + "(?![\\w.#]|,\\s*\\S*$)");

    /** Another thread's error can land between the writes of one progress line. */
    private static final Pattern INTERRUPTION = Pattern.compile("(?<=\\S)(?=pgbench: |[Cc]lient \\d+ aborted)");

    /** 9.4 without threads. */
    private static final Pattern PROCESS = Pattern.compile("progress (\\d{1,4}):");

    private static final Pattern TORN_PROGRESS = Pattern.compile("(?<!\\w)progress(?: \\d+)?:|\\d tps, lat ");
    private static final Pattern TORN_FACT =
            Pattern.compile("(?<![\\w(])(?:tps =|actually processed:|number of clients:)");
    private static final Pattern BANNER = Pattern.compile("(?<![\\w/])(?:pgbench|ysql_bench) \\((\\d[\\w.-]*)");
    private static final Pattern DETAILS =
            Pattern.compile("SQL script \\d+[:,]|script statistics:|(?i:statement latencies in milliseconds)");

    /** A script's own figures are a list. */
    private static final Pattern DETAIL = Pattern.compile("[-*•] (?:latency|number of|rate limit)");

    private static final Pattern ABORT = Pattern.compile(
            "[Cc]lient \\d+ (?:script \\d+ )?aborted|[Cc]lient \\d+ cannot send|Run was aborted|could not create connection for |(?<!\\w)[Cc]onnection to database \".*\" failed|(?:pgbench|ysql_bench): (?:fatal:|error: (?:connection to server|could not connect))");

    /** With -d or --debug, pgbench prints several such lines for every statement. */
    private static final Pattern DEBUG =
            Pattern.compile("^(?:pgbench: (?:debug: )?)?client \\d+ (?:sending|receiving|executing|throttling)");

    private static final List<Rule> RULES = List.of(
            Rule.of(
                            "transaction type:",
                            "(.*\\S)",
                            (draft, found) -> draft.parameters.put("script", PgbenchScripts.named(found.group(1))))
                    .opening(),
            Rule.parameter("scaling factor:", COUNT, "scale"),
            Rule.of("rate limit schedule lag:", "", (draft, found) -> draft.parameters.put("rate", "unknown")),
            Rule.parameter("partition method:", "(\\w+)", "partition_method"),
            Rule.parameter("partitions:", COUNT, "partitions"),
            Rule.parameter("query mode:", "(simple|extended|prepared)", "query_mode"),
            Rule.parameter("number of clients:", COUNT, "clients"),
            Rule.parameter("number of threads:", COUNT, "threads"),
            Rule.of("duration:", NUMBER + " s\\b", (draft, found) -> draft.durationS = Double.valueOf(found.group(1))),
            Rule.of(
                    "number of transactions actually processed:",
                    COUNT + "(?![\\d,.])",
                    (draft, found) -> draft.transactions = Long.valueOf(found.group(1))),
            Rule.of(
                    "number of failed transactions:",
                    COUNT,
                    (draft, found) -> draft.failed = Long.valueOf(found.group(1))),
            // 9.4 prints an average of zero when it did not measure one.
            Rule.of(
                    "latency average",
                    "[=:]\\s*" + NUMBER + " ms",
                    (draft, found) -> draft.latencyMs = positive(found.group(1))),
            Rule.of(
                    "latency stddev",
                    "[=:]\\s*" + MAYBE + " ms",
                    (draft, found) -> draft.stddevMs = decimal(found.group(1))),
            Rule.of(
                    "initial connection time",
                    "=\\s*" + NUMBER + " ms",
                    (draft, found) -> draft.connectMs = Double.valueOf(found.group(1))),
            Rule.of(
                    "tps =",
                    NUMBER + "\\s+\\(including connections",
                    (draft, found) -> draft.tpsWithConnecting = Double.valueOf(found.group(1))),
            Rule.of(
                    "tps =",
                    NUMBER + "\\s+\\((?:excluding|without|including reconnection)",
                    (draft, found) -> draft.tps = Double.valueOf(found.group(1))));

    @Override
    public String tool() {
        return "pgbench";
    }

    @Override
    public boolean endsWithTps() {
        return true;
    }

    @Override
    public @Nullable Line read(String text, SummaryDraft soFar) {
        if (text.contains("progress") || text.contains(" tps, lat ")) {
            Matcher process = PROCESS.matcher(text);
            int number = !text.contains("progress:") && process.find() ? Integer.parseInt(process.group(1)) : -1;
            String whole = number >= 0 ? process.replaceFirst("progress:") : text;
            Matcher progress = PROGRESS.matcher(
                    whole.contains("pgbench: ") || whole.contains(" aborted")
                            ? INTERRUPTION.matcher(whole).replaceFirst(" ")
                            : whole);
            if (progress.find()) {
                return number >= 0
                        ? new Line.ProcessProgress(number, progressLine(progress))
                        : new Line.Progress(progressLine(progress));
            }
            if (TORN_PROGRESS.matcher(text).find()) {
                return new Line.Torn(true);
            }
        }
        if (debugging(text)) {
            return Line.KNOWN;
        }
        Matcher banner = BANNER.matcher(text);
        if (banner.find()) {
            return new Line.Banner(banner.group(1));
        }
        if (ABORT.matcher(text).find()) {
            return new Line.Abort();
        }
        if (DETAILS.matcher(text).find()) {
            return new Line.Fact(false, draft -> draft.inDetails = true);
        }
        Line fact = Rule.apply(RULES, text);
        if (soFar.inDetails && (fact == null || DETAIL.matcher(text).find())) {
            return null;
        }
        return fact == null && TORN_FACT.matcher(text).find() ? new Line.Torn(false) : fact;
    }

    static boolean debugging(String text) {
        return DEBUG.matcher(text).lookingAt();
    }

    private static ProgressLine progressLine(MatchResult line) {
        double tps = Double.parseDouble(line.group(2));
        // From 11 on, an interval without transactions has a latency of 0.000. A tps of 0.0 can also be a rounded one.
        Double latencyMs = tps == 0 ? positive(line.group(3)) : decimal(line.group(3));
        boolean empty = latencyMs == null;
        return new ProgressLine(
                Double.parseDouble(line.group(1)),
                new Interval(
                        0,
                        0,
                        tps,
                        latencyMs,
                        empty ? null : decimal(line.group(4)),
                        null,
                        null,
                        line.group(6) != null,
                        empty ? null : decimal(line.group(7)),
                        count(line.group(5)),
                        count(line.group(8)),
                        count(line.group(9)),
                        count(line.group(10)),
                        null));
    }

    private static @Nullable Double decimal(@Nullable String text) {
        return text == null ? null : Double.valueOf(text);
    }

    private static @Nullable Double positive(@Nullable String text) {
        Double value = decimal(text);
        return value == null || value == 0 ? null : value;
    }

    private static @Nullable Long count(@Nullable String text) {
        return text == null ? null : Long.valueOf(text);
    }
}

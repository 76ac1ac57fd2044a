package dev.pgtremor.producers.hammerdb;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.output.Dialect;
import dev.pgtremor.core.output.Line;
import dev.pgtremor.core.output.SummaryDraft;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** HammerDB's console log and its time profile. A run's tps is its new orders a second, which is NOPM / 60. */
final class HammerDbDialect implements Dialect {
    /** The lines that a run prints once each, in their order. One that comes out of order begins another run. */
    private enum Stage {
        RAMPUP("Vuser 1:\\s*Beginning rampup time"),
        TIMING("Timing test period of " + NUMBER + " in minutes"),
        USERS("(?<!\\d)(\\d{1,9}) (Active )?Virtual Users configured"),
        RESULT("System achieved (?:" + NUMBER + " [\\w ]{1,30} TPM at )?" + NUMBER + " NOPM"),
        PROFILE("(?i)Hammerdb Time Profile Report"),
        PROFILE_SUMMARY("SUMMARY OF " + COUNT + " ACTIVE VIRTUAL USERS : MEDIAN ELAPSED TIME : " + NUMBER + "ms");

        @SuppressWarnings("ImmutableEnumChecker")
        private final Pattern pattern;

        Stage(String pattern) {
            this.pattern = Pattern.compile(pattern);
        }
    }

    /** Most lines are not HammerDB's, and these words tell so quickly. */
    private static final List<String> KEYWORDS =
            List.of("Vuser ", "Virtual User", "System achieved", "Timing test", "Time Profile", "VIRTUAL USER");

    private static final Pattern ERROR = Pattern.compile("Vuser \\d+:\\s*FINISHED FAILED|Error in Virtual User \\d+");
    private static final Pattern WORKER = Pattern.compile("Vuser (\\d{1,9}):\\s*Processing \\d+ transactions");
    /** The tabs between a profile's figures are often lost. */
    private static final Pattern CALLS = Pattern.compile("CALLS: ?" + COUNT + ".*?AVG: ?" + NUMBER + "ms");

    private static final Pattern P99 = Pattern.compile("P99: ?" + NUMBER + "ms");

    // The names under which a draft keeps what later lines need.
    private static final String STAGE = "hammerdb stage";
    private static final String RESTARTED = "hammerdb restarted";
    private static final String ELAPSED_S = "hammerdb elapsed";

    @Override
    public String tool() {
        return HammerDb.NAME;
    }

    @Override
    public @Nullable Line read(String text, SummaryDraft soFar) {
        if (KEYWORDS.stream().noneMatch(text::contains)) {
            return soFar.figures.containsKey(ELAPSED_S) ? readProfileSummary(text, soFar) : null;
        }
        for (Stage stage : Stage.values()) {
            Matcher found = stage.pattern.matcher(text);
            if (found.find()) {
                return stageLine(stage, found, soFar);
            }
        }
        if (text.contains("System achieved ") && !text.contains("$")) {
            return new Line.Torn(false);
        }
        if (ERROR.matcher(text).find()) {
            // Users that fail before the next run's ramp-up must not spoil the run before. Each prints two such lines.
            return soFar.figures.containsKey(RESTARTED) ? new Line.Fact(true, draft -> {}) : new Line.Abort();
        }
        if (text.endsWith("Vuser 1:RUNNING") && soFar.figures.containsKey(STAGE)) {
            return new Line.Fact(false, draft -> draft.figures.put(RESTARTED, 1.0));
        }
        Matcher worker = WORKER.matcher(text);
        if (worker.find() && soFar.tps == null) {
            // A run that is cut short never says how many users it had. User 1 is the monitor.
            String clients = String.valueOf(Integer.parseInt(worker.group(1)) - 1);
            return new Line.Fact(
                    false,
                    draft -> draft.parameters.merge("clients", clients, BinaryOperator.maxBy(Parameters.VALUE_ORDER)));
        }
        return null;
    }

    @SuppressWarnings("EnumOrdinal")
    private static Line stageLine(Stage stage, MatchResult found, SummaryDraft soFar) {
        double position = stage.ordinal();
        return new Line.Fact(position <= soFar.figures.getOrDefault(STAGE, Double.MAX_VALUE), draft -> {
            draft.figures.put(STAGE, position);
            switch (stage) {
                case TIMING -> draft.durationS = 60 * Double.parseDouble(found.group(1));
                // Old versions do not say "Active", and count the monitor too.
                case USERS ->
                    draft.parameters.put(
                            "clients",
                            String.valueOf(Integer.parseInt(found.group(1)) - (found.group(2) == null ? 1 : 0)));
                case RESULT -> draft.tps = Double.parseDouble(found.group(2)) / 60;
                case PROFILE_SUMMARY -> {
                    draft.parameters.putIfAbsent("clients", found.group(1));
                    draft.figures.put(ELAPSED_S, Double.parseDouble(found.group(2)) / 1000);
                }
                default -> {}
            }
        });
    }

    /** The summary has a block for each procedure, and the run's figures are those of NEWORD. */
    private static @Nullable Line readProfileSummary(String text, SummaryDraft soFar) {
        if (text.contains("PROC: ")) {
            return new Line.Fact(false, draft -> draft.inDetails = !text.endsWith("NEWORD"));
        }
        Matcher calls = CALLS.matcher(text);
        if (!soFar.inDetails && calls.find()) {
            double elapsedS = requireNonNull(soFar.figures.get(ELAPSED_S));
            boolean lacksResult = soFar.tps == null && elapsedS > 0;
            return new Line.Fact(false, draft -> {
                draft.latencyMs = Double.valueOf(calls.group(2));
                if (lacksResult) {
                    draft.transactions = Long.valueOf(calls.group(1));
                    draft.tps = draft.transactions / elapsedS;
                    draft.parameters.put(HammerDb.MEASURE, "time-profile");
                }
            });
        }
        Matcher p99 = P99.matcher(text);
        return soFar.inDetails || !p99.find()
                ? null
                : new Line.Fact(false, draft -> {
                    draft.percentile = 99;
                    draft.percentileMs = Double.valueOf(p99.group(1));
                });
    }
}

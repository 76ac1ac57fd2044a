package dev.pgtremor.core.runs;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.output.StatementLine;
import dev.pgtremor.core.profiles.Stacks;
import dev.pgtremor.core.results.Breakdown;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gathers a run's {@link Breakdown}, in bounded space. */
final class BreakdownBuilder {
    private static final int MOST_STATEMENTS = 100;

    /** The fluctuation job stores every run, and these take some 8 kB. Each of the others has under 0.1% of a usual profile. */
    private static final int MOST_FUNCTIONS = 300;

    private static final int LONGEST_NAME = 200;
    private static final MathContext STORED_DIGITS = new MathContext(6);

    /**
     * The tool's clock goes on during the other side's turns, which are half of the time. A pause falls into each statement
     * in proportion to its length, so all are stretched alike.
     */
    private static final double OWN_SHARE_OF_A_BLOCK = 0.5;

    record State(Breakdown soFar, boolean withinList) {}

    private final Map<String, Double> perTransaction = new TreeMap<>();
    private final List<Breakdown.Statement> statements = new ArrayList<>();
    private Breakdown.@Nullable Functions functions;
    private boolean withinList;

    void add(String source, Payload data) {
        if (data instanceof Usage usage && usage.transactions() > 0) {
            usage.totals()
                    .forEach((name, total) -> perTransaction.put(
                            name,
                            BigDecimal.valueOf(total / usage.transactions())
                                    .round(STORED_DIGITS)
                                    .doubleValue()));
        } else if (data instanceof Profile profile && profile.wholeRun()) {
            functions = profile.transactions() > 0 && profile.samples() > 0 ? busiest(profile) : null;
        } else if (data instanceof ToolLine line && source.equals(Event.CLIENT)) {
            StatementLine statement = StatementLine.in(line.text(), withinList).orElse(null);
            if (statement != null && statements.size() < MOST_STATEMENTS) {
                add(statement);
            }
            withinList = statement != null;
        }
    }

    private static Breakdown.Functions busiest(Profile profile) {
        Map<String, Long> all = new HashMap<>();
        Stacks.own(profile.stacks()).forEach((name, count) -> all.merge(cut(name), count, Long::sum));
        Map<String, Long> kept = new HashMap<>(Stacks.largest(all, MOST_FUNCTIONS));
        boolean some = kept.remove(Profile.OTHER) != null;
        return new Breakdown.Functions(
                profile.method().describe(),
                profile.method().build(),
                1e6 / profile.method().frequencyHz() / profile.transactions(),
                profile.samples(),
                kept,
                some ? kept.values().stream().min(Long::compare).orElse(0L) : 0);
    }

    private static String cut(String name) {
        return name.substring(0, Math.min(LONGEST_NAME, name.length()));
    }

    /** Other lines stand between the lists of two scripts. */
    private void add(StatementLine line) {
        Breakdown.Statement last = statements.isEmpty() ? null : statements.get(statements.size() - 1);
        statements.add(new Breakdown.Statement(
                last == null ? 1 : last.script() + (withinList ? 0 : 1),
                last == null || !withinList ? 1 : last.position() + 1,
                line.text(),
                line.latencyMs()));
    }

    /** Null for a run of which nothing of the kind is known. */
    @Nullable
    Breakdown build(boolean paired) {
        double share = paired ? OWN_SHARE_OF_A_BLOCK : 1;
        return perTransaction.isEmpty() && statements.isEmpty() && functions == null
                ? null
                : new Breakdown(
                        perTransaction,
                        statements.stream()
                                .map(one -> new Breakdown.Statement(
                                        one.script(), one.position(), one.text(), share * one.latencyMs()))
                                .toList(),
                        functions);
    }

    State state() {
        return new State(new Breakdown(perTransaction, statements, functions), withinList);
    }

    void restore(State state) {
        perTransaction.putAll(state.soFar().perTransaction());
        statements.addAll(state.soFar().statements());
        functions = state.soFar().functions();
        withinList = state.withinList();
    }
}

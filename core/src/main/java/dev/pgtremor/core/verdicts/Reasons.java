package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.locks.LockNames;
import dev.pgtremor.core.results.Figure;
import dev.pgtremor.core.results.RunResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why the sides differ: their costs, statements and functions, and the few of those that are sure and matter in words.
 *
 * @param clients the mean over the points
 */
record Reasons(Costs costs, List<Figure> statements, List<Figure> functions, double clients, Wording wording) {
    static final Reasons NONE = new Reasons(new Costs(null, List.of()), List.of(), List.of(), 1, Wording.IN_UNITS);

    private static final int MOST_TOLD = 3;
    private static final int LONGEST_STATEMENT = 36;

    /** A part with less than this of the leading part's weight is not told. */
    private static final double LEAST_OF_THE_LEADER = 0.1;

    /** A part or a function that can account for less than this of the change in latency does not explain it. */
    private static final double LEAST_OF_THE_CHANGE = 0.1;

    /** Where the latency did not surely change, one that comes to less than this of it is not worth a sentence. */
    private static final double LEAST_OF_THE_LATENCY = 0.01;

    /** Queueing is told if it is this much of the change in latency. */
    private static final double MUCH = 0.25;

    /** Whoever waits on these waits for another backend, which is held up by something else. */
    private static final List<String> QUEUES = List.of("Lock:", "LWLock:", "IPC:", "BufferPin:");

    static Reasons of(Pairing pairing, Rules rules) {
        return new Reasons(
                Costs.of(pairing, rules),
                Statements.of(pairing, rules),
                FunctionTimes.of(pairing, rules),
                pairing.pairs().stream()
                        .mapToDouble(pair -> clientsOf(pair.candidate().get(0)))
                        .average()
                        .orElse(1),
                pairing.pairs().size() > 1 ? Wording.IN_PERCENT : Wording.IN_UNITS);
    }

    /** Whether this wait event surely takes more or less of a transaction's time. */
    boolean surelyChanged(String event) {
        return parts().anyMatch(
                        part -> part.sure() && LockNames.key(part.name()).equals(LockNames.key(event)));
    }

    /** One sentence on the time, and one on the work. Null where nothing is sure. */
    @Nullable
    String explanation() {
        List<String> clauses = new ArrayList<>();
        time().ifPresent(clauses::add);
        leadingFunction().or(this::leadingStatement).ifPresent(clauses::add);
        String first = String.join("; ", clauses);
        List<String> sentences = new ArrayList<>();
        if (!first.isEmpty()) {
            sentences.add(Character.toUpperCase(first.charAt(0)) + first.substring(1) + ".");
        }
        new WorkClause(costs, wording)
                .text(!first.isEmpty())
                .ifPresent(
                        work -> sentences.add((first.startsWith("each") ? "It " : "Each transaction ") + work + "."));
        return sentences.isEmpty() ? null : String.join(" ", sentences);
    }

    private Optional<String> leadingFunction() {
        return leading(functions.stream().filter(function -> function.presence() == null))
                .filter(function -> matters(Math.abs(function.change()) * clients))
                .map(function -> "the leading function"
                        + (outdoneByAMark(function) ? ", of those that both builds have," : "") + " is "
                        + function.name() + ", with " + wording.time(function));
    }

    /** A script's only statement is no news. */
    private Optional<String> leadingStatement() {
        return leading(statements.stream())
                .filter(statement -> statements.stream().filter(Reasons::isSql).count() > 1)
                .map(statement -> "the leading statement is number "
                        + Figures.shortened(statement.name().replaceFirst(": ", " ("), LONGEST_STATEMENT) + "), with "
                        + wording.time(statement));
    }

    private Optional<String> time() {
        Figure latency = costs.latency();
        if (latency == null) {
            return Optional.empty();
        }
        List<Figure> roots = roots();
        String needs = "needs "
                + Wording.listed(roots.stream()
                        .map(part -> wording.moreOrLess(part) + " " + Wording.name(part))
                        .toList());
        if (!latency.sure()) {
            return roots.isEmpty() ? Optional.empty() : Optional.of("each transaction " + needs);
        }
        String takes = "each transaction takes " + wording.time(latency);
        if (roots.isEmpty()) {
            return Optional.of(takes
                    + (parts().anyMatch(part -> part.sure() && !follows(part))
                            ? ", and the parts that surely changed are too small to explain that"
                            : ", and no one part of that is sure"));
        }
        double queued =
                parts().filter(Reasons::follows).mapToDouble(Figure::change).sum();
        boolean queues = clients > 1
                && roots.stream().noneMatch(Reasons::follows)
                && roots.get(0).change() * latency.change() > 0
                && queued / latency.change() >= MUCH;
        return Optional.of(takes + ": it " + needs
                + (!queues
                        ? ""
                        : latency.change() > 0
                                ? ", and the other clients queue behind that"
                                : ", and the other clients queue less"));
    }

    /** The sure parts that are causes. The run queue follows from CPU time, and is told only if no cause is. */
    private List<Figure> roots() {
        List<Figure> sure = parts().filter(part -> part.sure() && !follows(part) && matters(weight(part)))
                .sorted(Comparator.comparingDouble(part -> -weight(part)))
                .toList();
        if (sure.isEmpty()) {
            return parts().filter(part ->
                            part.sure() && part.name().equals(Usage.RUN_QUEUE) && matters(Math.abs(part.change())))
                    .toList();
        }
        return sure.stream()
                .filter(part -> weight(part) >= LEAST_OF_THE_LEADER * weight(sure.get(0)))
                .limit(MOST_TOLD)
                .toList();
    }

    /** Whether so many microseconds are a fair share of the change in latency, or failing such a change, of the latency. */
    private boolean matters(double weightUs) {
        Figure latency = costs.latency();
        return latency == null
                || weightUs
                        >= (latency.sure()
                                ? LEAST_OF_THE_CHANGE * Math.abs(latency.change())
                                : LEAST_OF_THE_LATENCY * latency.baseline());
    }

    /** A microsecond of service can hold up every client, and then shows that many times over in the queues. */
    private double weight(Figure part) {
        return Math.abs(part.change()) * (QUEUES.stream().anyMatch(part.name()::startsWith) ? 1 : clients);
    }

    private boolean outdoneByAMark(Figure function) {
        return functions.stream()
                .anyMatch(other -> other.sure() && Math.abs(other.change()) > Math.abs(function.change()));
    }

    private Stream<Figure> parts() {
        return costs.figures().stream().filter(Figure::part);
    }

    private static boolean follows(Figure part) {
        return part.name().equals(Usage.RUN_QUEUE) || part.name().equals(Figure.REST);
    }

    private static boolean isSql(Figure statement) {
        return !statement.name().matches("[\\d.]+: \\\\.*");
    }

    private static Optional<Figure> leading(Stream<Figure> figures) {
        return figures.filter(Figure::sure).max(Comparator.comparingDouble(figure -> Math.abs(figure.change())));
    }

    private static double clientsOf(RunResult run) {
        return Math.max(1, requireNonNullElse(run.parameters().number("clients"), 1.0));
    }
}

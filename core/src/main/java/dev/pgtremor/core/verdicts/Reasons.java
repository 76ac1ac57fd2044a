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
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why the sides differ: their costs, statements and functions, and the few of those that are sure in words.
 *
 * @param clients the mean over the points
 */
record Reasons(Costs costs, List<Figure> statements, List<Figure> functions, double clients) {
    static final Reasons NONE = new Reasons(new Costs(null, List.of()), List.of(), List.of(), 1);

    private static final int MOST_TOLD = 3;
    private static final int LONGEST_STATEMENT = 36;

    /** A part with less than this of the leading part's weight is not told. */
    private static final double LEAST_OF_THE_LEADER = 0.1;

    /** Queueing is told if it is this much of the change in latency. */
    private static final double MUCH = 0.25;

    /** Work that changed by less than a quarter is told after any that changed by more. */
    private static final double LARGE = 0.25;

    /** Almost any change moves these a little, so they are told only if they changed by that much. */
    private static final List<String> SIDE_EFFECTS = List.of(Usage.CONTEXT_SWITCHES, Usage.PAGE_FAULTS);

    /** Work is told only if it changed this many times as much as the latency, or the other way. */
    private static final double BY_THE_CLOCK = 1.3;

    /** Whoever waits on these waits for another backend, which is held up by something else. */
    private static final List<String> QUEUES = List.of("Lock:", "LWLock:", "IPC:", "BufferPin:");

    private static final Map<String, String> WORDS = Map.ofEntries(
            Map.entry(Usage.SERVER_CPU, "server CPU"),
            Map.entry(Usage.CLIENT_CPU, "client CPU"),
            Map.entry(LatencyParts.SERVER_RUNNING, "running time in the server"),
            Map.entry(Usage.RUN_QUEUE, "waiting for a CPU"),
            Map.entry(Usage.BACKGROUND_CPU, "CPU in the server's background"),
            Map.entry(Usage.WAL_BYTES, "bytes of WAL"),
            Map.entry(Usage.WAL_FPI, "full-page images"),
            Map.entry(Usage.WAL_RECORDS, "WAL records"),
            Map.entry(Usage.WAL_SYNCS, "WAL syncs"),
            Map.entry(Usage.IO_WRITES, "writes"),
            Map.entry(Usage.SLRU_READS, "SLRU reads"));

    static Reasons of(Pairing pairing, Rules rules) {
        return new Reasons(
                Costs.of(pairing, rules),
                Statements.of(pairing, rules),
                FunctionTimes.of(pairing, rules),
                pairing.pairs().stream()
                        .mapToDouble(pair -> clientsOf(pair.candidate().get(0)))
                        .average()
                        .orElse(1));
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
        work(!first.isEmpty())
                .ifPresent(
                        work -> sentences.add((first.startsWith("each") ? "It " : "Each transaction ") + work + "."));
        return sentences.isEmpty() ? null : String.join(" ", sentences);
    }

    private Optional<String> leadingFunction() {
        return leading(functions.stream().filter(function -> function.presence() == null))
                .map(function -> "the leading function"
                        + (outdoneByAMark(function) ? ", of those that both builds have," : "") + " is "
                        + function.name() + ", with " + moreOrLess(function));
    }

    /** A script's only statement is no news. */
    private Optional<String> leadingStatement() {
        return leading(statements.stream())
                .filter(statement -> statements.stream().filter(Reasons::isSql).count() > 1)
                .map(statement -> "the leading statement is number "
                        + Figures.shortened(statement.name().replaceFirst(": ", " ("), LONGEST_STATEMENT) + "), with "
                        + moreOrLess(statement));
    }

    private Optional<String> time() {
        Figure latency = costs.latency();
        if (latency == null) {
            return Optional.empty();
        }
        List<Figure> roots = roots();
        String needs = "needs "
                + listed(roots.stream()
                        .map(part ->
                                moreOrLess(part) + " " + WORDS.getOrDefault(part.name(), "waiting on " + part.name()))
                        .toList());
        if (!latency.sure()) {
            return roots.isEmpty() ? Optional.empty() : Optional.of("each transaction " + needs);
        }
        String takes = "each transaction takes " + moreOrLess(latency);
        if (roots.isEmpty()) {
            return Optional.of(takes + ", and no one part of that is sure");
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

    /** The sure parts that are causes. The run queue follows from CPU time, and is told only if nothing else changed. */
    private List<Figure> roots() {
        List<Figure> sure = parts().filter(part -> part.sure() && !follows(part))
                .sorted(Comparator.comparingDouble(part -> -weight(part)))
                .toList();
        if (sure.isEmpty()) {
            return parts().filter(part -> part.sure() && part.name().equals(Usage.RUN_QUEUE))
                    .toList();
        }
        return sure.stream()
                .filter(part -> weight(part) >= LEAST_OF_THE_LEADER * weight(sure.get(0)))
                .limit(MOST_TOLD)
                .toList();
    }

    /** A microsecond of service can hold up every client, and then shows that many times over in the queues. */
    private double weight(Figure part) {
        return Math.abs(part.change()) * (QUEUES.stream().anyMatch(part.name()::startsWith) ? 1 : clients);
    }

    private Optional<String> work(boolean timeChanged) {
        List<String> changed = costs.figures().stream()
                .filter(work -> !work.part() && work.sure() && !followsThroughput(work))
                .filter(work -> large(work) || !SIDE_EFFECTS.contains(work.name()))
                .sorted(Comparator.comparing(work -> !large(work)))
                .limit(MOST_TOLD)
                .map(work -> (work.unit().equals(Figure.MICROSECONDS)
                                ? moreOrLess(work)
                                : Figures.rounded(Math.abs(work.change())) + (work.change() > 0 ? " more" : " fewer"))
                        + " " + WORDS.getOrDefault(work.name(), work.name().replace('_', ' '))
                        + (work.changePct() == null || work.changePct() >= 1e4
                                ? ""
                                : " (" + Figures.signedPct(work.changePct()) + ")"))
                .toList();
        if (!changed.isEmpty()) {
            return Optional.of("causes " + listed(changed));
        }
        return costs.figures().stream()
                .filter(work -> timeChanged
                        && work.name().equals(Usage.WAL_BYTES)
                        && work.baseline() >= 1
                        && work.intervalPct() != null
                        && work.intervalPct().stream().allMatch(end -> Math.abs(end) < Rules.USUAL.noChangePct()))
                .map(work -> "writes as much WAL as before")
                .findFirst();
    }

    /**
     * Work that goes by the clock, such as warming the cache, is more for each transaction when there are fewer. It then has
     * the noise of the throughput too, so work that is known far more exactly belongs to the transactions.
     */
    private boolean followsThroughput(Figure work) {
        Figure latency = costs.latency();
        if (latency == null || latency.changePct() == null || work.changePct() == null) {
            return false;
        }
        double share = work.changePct() / latency.changePct();
        return share > 0 && share < BY_THE_CLOCK && 2 * widthPct(work) > widthPct(latency);
    }

    private static boolean large(Figure work) {
        return Math.abs(work.change()) >= LARGE * Math.min(work.baseline(), work.candidate());
    }

    private static double widthPct(Figure figure) {
        List<Double> interval = figure.intervalPct();
        return interval == null ? 0 : interval.get(1) - interval.get(0);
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

    private static String moreOrLess(Figure time) {
        return Figures.microseconds(Math.abs(time.change())) + (time.change() > 0 ? " more" : " less");
    }

    private static String listed(List<String> items) {
        return items.size() < 2
                ? String.join("", items)
                : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.get(items.size() - 1);
    }

    private static double clientsOf(RunResult run) {
        return Math.max(1, requireNonNullElse(run.parameters().number("clients"), 1.0));
    }
}

package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.results.Figure;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an explanation says of the work per transaction. Counts are so exact that a trifle can be sure, so it picks what matters. */
record WorkClause(Costs costs, Wording wording) {
    private static final int MOST_TOLD = 3;

    /** Work that changed by less than a quarter is told after any that changed by more. */
    private static final double LARGE = 0.25;

    /** Beside such a large change, one of less than this is left out. */
    private static final double LEAST_BESIDE_A_LARGE_ONE = 0.1;

    /** Otherwise the least is the band within which a verdict says "no change". */
    private static final double LEAST_SHARE = Rules.USUAL.noChangePct() / 100;

    /** The least change of an event that reaches the kernel: once in fifty transactions. */
    private static final double LEAST_EVENTS = 0.02;

    /** A sync can take as long as many transactions, so fewer matter. Events in memory must be more. */
    private static final Map<String, Double> LEAST_EVENTS_OF = Map.of(
            Usage.WAL_SYNCS, 0.002,
            Usage.FSYNCS, 0.002,
            Usage.WAL_RECORDS, 0.2,
            Usage.PAGE_FAULTS, 0.2,
            Usage.CONTEXT_SWITCHES, 0.2,
            Usage.BUFFER_HITS, 0.5);

    /** WAL records are aligned to this, so no change to every transaction's records is smaller. */
    private static final double LEAST_BYTES = 8;

    /** CPU time in the background matters from this share of the CPU time of the benchmark's own backends. */
    private static final double LEAST_OF_THE_SERVERS_CPU = 0.02;

    /** Almost any change moves these a little, so they are told only if their change is large. */
    private static final List<String> SIDE_EFFECTS = List.of(Usage.CONTEXT_SWITCHES, Usage.PAGE_FAULTS);

    /** Work is told only if it changed this many times as much as the latency, or the other way. */
    private static final double BY_THE_CLOCK = 1.3;

    /** Such as "causes 9 more bytes of WAL (+3.0%)". That the WAL stayed the same is news only if the time changed. */
    Optional<String> text(boolean timeChanged) {
        List<Figure> sure = costs.figures().stream()
                .filter(work -> !work.part() && work.sure() && !followsThroughput(work))
                .filter(work -> Math.abs(work.change()) >= least(work))
                .filter(work -> changedBy(SIDE_EFFECTS.contains(work.name()) ? LARGE : LEAST_SHARE, work))
                .toList();
        boolean anyLarge =
                sure.stream().anyMatch(work -> changedBy(LARGE, work) && !SIDE_EFFECTS.contains(work.name()));
        List<String> told = sure.stream()
                .filter(work -> !anyLarge || changedBy(LEAST_BESIDE_A_LARGE_ONE, work))
                .sorted(Comparator.comparing(work -> !changedBy(LARGE, work)))
                .limit(MOST_TOLD)
                .map(wording::work)
                .toList();
        if (!told.isEmpty()) {
            return Optional.of("causes " + Wording.listed(told));
        }
        return named(Usage.WAL_BYTES)
                .filter(wal -> timeChanged
                        && !wal.sure()
                        && wal.baseline() >= 1
                        && wal.intervalPct() != null
                        && wal.intervalPct().stream().allMatch(end -> Math.abs(end) < Rules.USUAL.noChangePct()))
                .map(wal -> "writes as much WAL as before");
    }

    private double least(Figure work) {
        return switch (work.unit()) {
            case Figure.BYTES -> LEAST_BYTES;
            case Figure.MICROSECONDS ->
                LEAST_OF_THE_SERVERS_CPU
                        * named(Usage.SERVER_CPU).map(Figure::baseline).orElse(0.0);
            default -> LEAST_EVENTS_OF.getOrDefault(work.name(), LEAST_EVENTS);
        };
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

    private Optional<Figure> named(String name) {
        return costs.figures().stream().filter(cost -> cost.name().equals(name)).findFirst();
    }

    private static boolean changedBy(double share, Figure work) {
        return Math.abs(work.change()) >= share * Math.min(work.baseline(), work.candidate());
    }

    private static double widthPct(Figure figure) {
        List<Double> interval = figure.intervalPct();
        return interval == null ? 0 : interval.get(1) - interval.get(0);
    }
}

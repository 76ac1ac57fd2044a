package dev.pgtremor.core.txlog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.output.SummaryDraft;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Merges the logs of one run's threads into intervals, each with its percentiles. It holds one interval at a time, so
 * its memory does not grow with the logs. They may still be growing: an interval is handed on once every thread is past it.
 */
public final class LogMerger {
    private static final long SECOND_US = 1_000_000;
    /** With numbers that rise by more than this from line to line, the log was written with --sampling-rate. */
    private static final double SAMPLED_STRIDE = 1.05;

    private final List<LogReader> threads;
    private final Consumer<Payload> out;
    private final LogSums current = new LogSums();
    private final LogSums all = new LogSums();
    private long zeroUs;
    private long periodUs = SECOND_US;
    private long startUs;

    private boolean aggregated;
    /** An aggregate log's first interval, which waits for the second to show how much of it was covered. */
    private final LogSums first = new LogSums();

    /** How much of an aggregate log had passed before its first transaction. */
    private double unusedS;

    private long mostInAnInterval;

    /** With a zero time of 0, the run is taken to begin with its first transaction. */
    public LogMerger(List<LogReader> threads, long zeroMs, Consumer<Payload> out) {
        this.threads = new ArrayList<>(threads);
        this.out = out;
        zeroUs = zeroMs * 1000;
    }

    /** Hands on the intervals that every thread has passed. */
    public void advance() throws IOException {
        merge(false);
    }

    /** Hands on the rest, and the latencies of the whole run. */
    public Summary finish() throws IOException {
        merge(true);
        threads.forEach(LogReader::finish);
        long latestUs = current.latestUs;
        double endS = seconds(aggregated ? startUs + periodUs : latestUs);
        // The tail of a run is a sliver whose rate says nothing, and an aggregate that some threads lack is a false
        // dip.
        boolean worthShowing = aggregated ? current.rows >= threads.size() : latestUs - startUs >= periodUs / 2;
        if (current.rows > 0 && (worthShowing || all.rows + first.rows == 0)) {
            close(Math.max(endS, seconds(startUs) + 0.001));
        }
        if (first.rows > 0) {
            emit(first, unusedS, Math.max(endS, unusedS + 0.001));
        }
        double coveredS = worthShowing || !aggregated || current.rows == 0
                ? endS
                : endS - (1 - (double) current.rows / threads.size()) * seconds(zeroUs + periodUs);
        current.moveTo(all);
        if (all.count > 0) {
            out.accept(all.latencies(0, endS, true));
        }
        long transactions = Math.round((double) all.count * scale(all));
        SummaryDraft summary = new SummaryDraft();
        summary.tool = "pgbench";
        addParameters(summary.parameters);
        summary.transactions = transactions;
        summary.failed = all.failed > 0 ? all.failed : null;
        summary.tps = Figures.thousandths((double) transactions / Math.max(0.001, coveredS - unusedS));
        summary.latencyMs = all.latencyMs();
        summary.stddevMs = all.stddevMs();
        return summary.build();
    }

    /** Epoch time of the run's start. */
    public long zeroMs() {
        return zeroUs / 1000;
    }

    /** How many transactions each line stands for; 1 unless the log is sampled. */
    public double scale() {
        return scale(all);
    }

    /** Whether the log holds every transaction of its run, so that their count is the summary's. */
    public boolean exact() {
        return !aggregated && scale() == 1;
    }

    /** How many transactions the summary's count may be off by, once the logs are finished. */
    public double slack() {
        if (aggregated) {
            // The last partial interval is never written.
            return 1.5 * (double) mostInAnInterval;
        }
        // Each client of a sample has run some transactions before its first line, and after its last.
        long clients = threads.stream()
                .mapToLong(thread -> requireNonNullElse(thread.clients(), 1024L))
                .sum();
        return scale() == 1 ? 0.001 * (double) all.count : scale() * (4.0 * (double) clients + 10);
    }

    private void merge(boolean ended) throws IOException {
        if (startUs == 0 && !begin(ended)) {
            return;
        }
        // Beside a running benchmark, one thread has to do.
        int cores = ended ? Math.min(threads.size(), Runtime.getRuntime().availableProcessors()) : 1;
        Lanes lanes = cores > 1 ? new Lanes(cores) : null;
        long rowsBefore = 0;
        while (true) {
            if (lanes != null && rowsBefore >= Lanes.FEWEST_ROWS) {
                lanes.add(threads, startUs + periodUs, current);
            }
            int past = 0;
            for (LogReader thread : threads) {
                past += drain(thread) ? 1 : 0;
            }
            if (past == 0 || (!ended && past < threads.size())) {
                return;
            }
            rowsBefore = current.rows;
            close(seconds(startUs + periodUs));
            startUs += periodUs;
        }
    }

    /** Adds a thread's rows of the current interval, and returns whether it has a later one. */
    private boolean drain(LogReader thread) throws IOException {
        LogRow row = thread.row;
        while (thread.peek()) {
            if (aggregated && thread.periodUs() > 0) {
                periodUs = thread.periodUs();
            }
            if (row.timeUs >= startUs + periodUs) {
                return true;
            }
            thread.addUsual(startUs + periodUs, current);
        }
        return false;
    }

    private boolean begin(boolean ended) throws IOException {
        long earliestUs = Long.MAX_VALUE;
        for (LogReader thread : threads) {
            if (thread.peek()) {
                aggregated = thread.row.aggregate != null;
                earliestUs =
                        Math.min(earliestUs, thread.row.timeUs - (aggregated ? 0 : Math.max(0, thread.row.latencyUs)));
            } else if (!ended) {
                return false;
            }
        }
        if (earliestUs == Long.MAX_VALUE) {
            return false;
        }
        // Threads begin their aggregates a second apart at times, and the earliest must show the period first.
        threads.sort(Comparator.comparingLong(thread -> thread.row.timeUs));
        // A log that is far from the given start is on another clock.
        if (zeroUs == 0 || Math.abs(earliestUs - zeroUs) > 3600 * SECOND_US) {
            zeroUs = earliestUs;
        }
        startUs = aggregated ? earliestUs : zeroUs;
        return true;
    }

    private void close(double toS) {
        current.settle();
        if (aggregated && first.rows + all.count + all.skipped + all.failed == 0) {
            if (current.count + current.skipped + current.failed == 0) {
                // Up to 13, the log begins while the clients connect.
                unusedS = toS;
                emit(current, seconds(startUs), toS);
                return;
            }
            current.moveTo(first);
            return;
        }
        if (first.rows > 0) {
            // Its stamp is the start rounded down to a second. Busy clients fill time evenly, and a schedule does.
            double share = first.rateLimited()
                    ? (double) (first.count + first.skipped) / (double) Math.max(1, current.count + current.skipped)
                    : first.busyS() / Math.max(1e-9, current.busyS());
            double idleS =
                    Figures.thousandths(Math.min(0.99, (1 - Math.min(1, share)) * (double) periodUs / SECOND_US));
            unusedS += idleS;
            emit(first, Math.min(seconds(startUs), seconds(startUs - periodUs) + idleS), seconds(startUs));
        }
        emit(current, seconds(startUs), toS);
    }

    private void emit(LogSums sums, double fromS, double toS) {
        boolean rateLimited = all.count > 0 ? all.rateLimited() : sums.rateLimited();
        double scale =
                scale(all.rows > 0 ? all : sums) == 1 ? 1 : (double) sums.strides / (double) Math.max(1, sums.rows);
        // One slow transaction of a sample would pass for the pause of a hundred.
        out.accept(new Interval(
                fromS,
                toS,
                Figures.thousandths((double) sums.count * scale / Math.max(0.001, toS - fromS)),
                sums.latencyMs(),
                scale == 1 ? sums.stddevMs() : null,
                null,
                null,
                rateLimited,
                rateLimited ? sums.lagMs() : null,
                sums.failed > 0 ? sums.failed : null,
                sums.skipped > 0 ? sums.skipped : null,
                null,
                null,
                null));
        if (sums.count > 0) {
            out.accept(sums.latencies(fromS, toS, false));
        }
        mostInAnInterval = Math.max(mostInAnInterval, sums.count + sums.skipped);
        sums.moveTo(all);
    }

    private double scale(LogSums sums) {
        double stride = (double) sums.strides / (double) Math.max(1, sums.rows);
        return !aggregated && stride > SAMPLED_STRIDE ? stride : 1;
    }

    private void addParameters(Map<String, String> values) {
        values.put("threads", String.valueOf(threads.size()));
        if (!aggregated && threads.stream().allMatch(thread -> thread.clients() != null)) {
            values.put(
                    "clients",
                    String.valueOf(threads.stream()
                            .mapToLong(thread -> requireNonNull(thread.clients()))
                            .sum()));
        }
        if (all.rateLimited()) {
            values.put("rate", "unknown");
        }
    }

    private double seconds(long epochUs) {
        return Figures.thousandths((double) Math.max(0, epochUs - zeroUs) / SECOND_US);
    }
}

package dev.pgtremor.producers.turns;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.txlog.Histograms;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The transactions that ended in the counted parts of some turns. */
final class TurnSums {
    long countedNanos;
    /** Those that straddled a switch too, or a side with long transactions would seem slower than it is. */
    long completed;

    long failed;

    private final Histogram latenciesUs = new Histogram(3);
    private double sumUs;
    private double squaresUs;
    private long maxUs;

    /** For a transaction that ran wholly within a turn. */
    void addLatency(long latencyUs) {
        latenciesUs.recordValue(latencyUs);
        sumUs += (double) latencyUs;
        squaresUs += (double) latencyUs * (double) latencyUs;
        maxUs = Math.max(maxUs, latencyUs);
    }

    void add(TurnSums more) {
        countedNanos += more.countedNanos;
        completed += more.completed;
        failed += more.failed;
        latenciesUs.add(more.latenciesUs);
        sumUs += more.sumUs;
        squaresUs += more.squaresUs;
        maxUs = Math.max(maxUs, more.maxUs);
    }

    double tps() {
        return countedNanos == 0 ? 0 : 1e9 * (double) completed / (double) countedNanos;
    }

    @Nullable
    Double latencyMs() {
        return timed() == 0 ? null : sumUs / timed() / 1000;
    }

    @Nullable
    Double stddevMs() {
        return timed() == 0 ? null : Math.sqrt(Math.max(0, squaresUs - sumUs * sumUs / timed()) / timed()) / 1000;
    }

    Interval interval(double fromS, double toS) {
        return new Interval(
                fromS, toS, tps(), latencyMs(), stddevMs(), null, null, false, null, failed, null, null, null, null);
    }

    Optional<Latencies> latencies(double fromS, double toS, boolean wholeRun) {
        return timed() == 0
                ? Optional.empty()
                : Optional.of(Histograms.latencies(latenciesUs, fromS, toS, wholeRun, (double) maxUs / 1000));
    }

    private double timed() {
        return (double) latenciesUs.getTotalCount();
    }
}

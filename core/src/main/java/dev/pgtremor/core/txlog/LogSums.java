package dev.pgtremor.core.txlog;

import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.stats.Sample;
import java.util.stream.DoubleStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The sums of one interval of a log, or of the whole of it. What has been added shows in full after {@link #settle}. */
final class LogSums {
    /** A schedule's lag is tens of microseconds at the least, and a transaction is hardly ever tried this often. */
    private static final double LEAST_MEAN_LAG_US = 10;

    final Histogram histogram = Histograms.empty();
    long rows;
    long strides;
    long count;
    long maxUs;

    /** Epoch time of the latest row that was ever added. */
    long latestUs;

    long failed;
    long skipped;
    private final LatencyCounts unsettled = new LatencyCounts();
    private double sumUs;
    private double squares;
    private double lagUs;
    private boolean surelyLag;

    void add(LogRow row, long stride) {
        if (row.aggregate == null && row.latencyUs >= 0) {
            add(row.timeUs, stride, row.latencyUs, row.seventh, row.eighth);
            return;
        }
        addRow(row.timeUs, stride);
        if (row.aggregate != null) {
            add(row.aggregate);
        } else if (row.latencyUs == LogRow.SKIPPED) {
            skipped++;
        } else {
            failed++;
        }
    }

    /** A transaction that completed. */
    void add(long timeUs, long stride, long latencyUs, long seventh, long eighth) {
        addRow(timeUs, stride);
        if (latencyUs < LatencyCounts.LIMIT_US) {
            unsettled.add((int) latencyUs);
        } else {
            addLatency(latencyUs, 1);
        }
        if (seventh != LogRow.NONE) {
            lagUs += (double) seventh;
            surelyLag |= eighth != LogRow.NONE;
        }
    }

    void settle() {
        unsettled.drain(this::addLatency);
    }

    /** Moves all of this into other sums, and leaves it empty. */
    void moveTo(LogSums all) {
        settle();
        all.histogram.add(histogram);
        all.rows += rows;
        all.strides += strides;
        all.count += count;
        all.maxUs = Math.max(all.maxUs, maxUs);
        all.latestUs = Math.max(all.latestUs, latestUs);
        all.failed += failed;
        all.skipped += skipped;
        all.sumUs += sumUs;
        all.squares += squares;
        all.lagUs += lagUs;
        all.surelyLag |= surelyLag;
        histogram.reset();
        rows = strides = count = maxUs = failed = skipped = 0;
        sumUs = squares = lagUs = 0;
    }

    boolean rateLimited() {
        return surelyLag || lagUs > LEAST_MEAN_LAG_US * (double) count;
    }

    double busyS() {
        return sumUs / 1e6;
    }

    @Nullable
    Double latencyMs() {
        return count == 0 ? null : Math.rint(sumUs / (double) count) / 1000;
    }

    @Nullable
    Double stddevMs() {
        return count == 0 ? null : Math.rint(new Sample.Sums((double) count, sumUs, squares).stddev()) / 1000;
    }

    @Nullable
    Double lagMs() {
        return count == 0 ? null : Math.rint(lagUs / (double) count) / 1000;
    }

    Latencies latencies(double fromS, double toS, boolean wholeRun) {
        return histogram.getTotalCount() == 0
                ? new Latencies(fromS, toS, wholeRun, count, null, null, null, null, (double) maxUs / 1000, null)
                : Histograms.latencies(histogram, fromS, toS, wholeRun, (double) maxUs / 1000);
    }

    /** Count, sum, squares, minimum and maximum; the same four of the lag; skipped; two of retries; and failures. */
    private void add(double[] columns) {
        long skippedHere = (long) (columns.length == 6 ? columns[5] : columns.length >= 10 ? columns[9] : 0);
        // Up to 14, the count includes the skipped.
        count += Math.max(0, (long) columns[0] - (columns.length <= 10 ? skippedHere : 0));
        skipped += skippedHere;
        failed += (long) DoubleStream.of(columns).skip(12).sum();
        sumUs += columns[1];
        squares += columns[2];
        maxUs = Math.max(maxUs, (long) columns[4]);
        lagUs += columns.length >= 9 ? columns[5] : 0;
    }

    private void addRow(long timeUs, long stride) {
        rows++;
        strides += stride;
        latestUs = Math.max(latestUs, timeUs);
    }

    private void addLatency(long latencyUs, long times) {
        double total = (double) latencyUs * (double) times;
        count += times;
        sumUs += total;
        squares += total * (double) latencyUs;
        maxUs = Math.max(maxUs, latencyUs);
        histogram.recordValueWithCount(latencyUs, times);
    }
}

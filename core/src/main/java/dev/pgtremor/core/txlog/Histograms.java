package dev.pgtremor.core.txlog;

import dev.pgtremor.core.events.Latencies;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Latencies in microseconds, kept to three significant digits however many there are. */
public final class Histograms {
    private Histograms() {}

    static Histogram empty() {
        return new Histogram(3);
    }

    /** The whole-run latencies of sources that ran side by side, as one. Null if one of them has no histogram to add. */
    public static @Nullable Latencies merged(List<Latencies> runs) {
        if (runs.size() == 1) {
            return runs.get(0).withoutHistogram();
        }
        Histogram all = empty();
        try {
            for (Latencies run : runs) {
                if (run.histogram() == null) {
                    return null;
                }
                all.add(Histogram.decodeFromCompressedByteBuffer(
                        ByteBuffer.wrap(Base64.getDecoder().decode(run.histogram())), 0));
            }
        } catch (DataFormatException | RuntimeException damaged) {
            return null;
        }
        return latencies(
                        all,
                        0,
                        runs.stream().mapToDouble(Latencies::toS).max().orElse(0),
                        true,
                        runs.stream().mapToDouble(Latencies::maxMs).max().orElse(0))
                .withoutHistogram();
    }

    /** Reads the percentiles off a histogram of microseconds. For a whole run, it also keeps the histogram. */
    public static Latencies latencies(Histogram histogram, double fromS, double toS, boolean wholeRun, double maxMs) {
        DoubleUnaryOperator at = percentile -> Math.min(maxMs, histogram.getValueAtPercentile(percentile) / 1000.0);
        return new Latencies(
                fromS,
                toS,
                wholeRun,
                histogram.getTotalCount(),
                at.applyAsDouble(50),
                at.applyAsDouble(95),
                at.applyAsDouble(99),
                at.applyAsDouble(99.9),
                maxMs,
                wholeRun ? encoded(histogram) : null);
    }

    private static String encoded(Histogram histogram) {
        ByteBuffer buffer = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
        return Base64.getEncoder()
                .encodeToString(Arrays.copyOf(buffer.array(), histogram.encodeIntoCompressedByteBuffer(buffer)));
    }
}

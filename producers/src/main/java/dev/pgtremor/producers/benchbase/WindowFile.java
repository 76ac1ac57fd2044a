package dev.pgtremor.producers.benchbase;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * results.csv or samples.csv, which have a row for each window of time. A row bears the start of its window, and has no
 * standard deviation.
 *
 * @param unit how the header names the unit of the latencies
 * @param firstDecimal the first of the columns that have decimals
 * @param usualPeriodS the length of a window, for a file with only one
 */
record WindowFile(String unit, double unitsPerMs, int firstDecimal, int decimals, double usualPeriodS) {
    static final WindowFile RESULTS = new WindowFile("millisecond", 1, 1, 11, 5);
    static final WindowFile SAMPLES = new WindowFile("microseconds", 1000, 2, 1, 1);

    /** The run ended within a last window that did less than this share of the work of the one before. */
    private static final double WHOLE_WINDOW = 0.9;

    private record Window(
            double fromS, double tps, double meanMs, double p50Ms, double p95Ms, double p99Ms, double maxMs) {
        /** An empty window has latencies of -1. */
        boolean timed() {
            return tps > 0 && meanMs >= 0 && p50Ms >= 0 && p95Ms >= 0 && p99Ms >= 0 && maxMs >= 0;
        }

        /** A stall lowers the rate as well, but the clients stay as busy as they were. */
        boolean cutShortAfter(Window before) {
            return tps < WHOLE_WINDOW * before.tps && tps * meanMs < WHOLE_WINDOW * before.tps * before.meanMs;
        }
    }

    List<String> columns() {
        return Stream.concat(
                        Stream.of("Time (seconds)", "Throughput (requests/second)"),
                        Stream.of("Average", "Median", "95th Percentile", "99th Percentile", "Maximum")
                                .map(figure -> figure + " Latency (" + unit + ")"))
                .toList();
    }

    RunPart read(SavedFile file, ImportTarget target) throws IOException {
        List<Window> windows = new ArrayList<>();
        Rows.read(file, columns(), firstDecimal, decimals, target, (row, line) -> {
            if (!(row[0] >= 0 && row[1] >= 0)
                    || (!windows.isEmpty()
                            && row[0] <= windows.get(windows.size() - 1).fromS())) {
                throw Failure.badInput(file.name() + ":" + line
                        + ": the time goes back or the throughput is negative; give one run's rows, in their order");
            }
            windows.add(new Window(
                    row[0],
                    row[1],
                    row[2] / unitsPerMs,
                    row[3] / unitsPerMs,
                    row[4] / unitsPerMs,
                    row[5] / unitsPerMs,
                    row[6] / unitsPerMs));
        });
        if (windows.isEmpty()) {
            throw Failure.badInput(file.name() + " has BenchBase's header, but no rows of figures");
        }
        // Rows may be missing, so the period is the smallest step.
        double periodS = IntStream.range(1, windows.size())
                .mapToDouble(i -> windows.get(i).fromS() - windows.get(i - 1).fromS())
                .min()
                .orElse(usualPeriodS);
        RunPart part = new RunPart();
        part.summary.transactions =
                Math.round(periodS * windows.stream().mapToDouble(Window::tps).sum());
        int last = windows.size() - 1;
        if (last > 0 && windows.get(last).cutShortAfter(windows.get(last - 1))) {
            windows.remove(last);
        }
        part.summary.tps = Figures.thousandths(
                windows.stream().mapToDouble(Window::tps).average().orElseThrow());
        for (Window window : windows) {
            double toS = window.fromS() + periodS;
            part.payloads.add(
                    Interval.of(window.fromS(), toS, window.tps(), window.timed() ? window.meanMs() : null, null));
            if (window.timed()) {
                part.payloads.add(new Latencies(
                        window.fromS(),
                        toS,
                        false,
                        Math.round(window.tps() * periodS),
                        window.p50Ms(),
                        window.p95Ms(),
                        window.p99Ms(),
                        null,
                        window.maxMs(),
                        null));
            }
        }
        return part;
    }
}

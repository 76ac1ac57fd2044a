package dev.pgtremor.producers.benchbase;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.txlog.Histograms;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * raw.csv, which has a row for each transaction in the order of their starts. As in pgbench's logs, a transaction counts
 * in the second in which it ends.
 */
final class RawFile {
    /** The start is in Unix seconds, whatever its header says. */
    static final List<String> COLUMNS =
            List.of("Start Time (microseconds)", "Latency (microseconds)", "Worker Id (start number)");

    /** A longer silence or latency is a garbled figure, and would fill the run with empty seconds. */
    private static final double LONGEST_WAIT_S = 86_400;

    /** The latencies of one second, or of the whole run. */
    private static final class Span {
        final Histogram histogram = new Histogram(3);
        Sample.Sums sums = Sample.Sums.EMPTY;
        double maxMs;

        void add(double latencyUs) {
            histogram.recordValue(Math.round(latencyUs));
            sums = sums.plus(1, latencyUs / 1000, 0);
            maxMs = Math.max(maxMs, latencyUs / 1000);
        }
    }

    private final RunPart part = new RunPart();
    private final Span all = new Span();
    /** The seconds in which a transaction may still end, by their number. */
    private final Map<Long, Span> open = new HashMap<>();

    private long nextSecond;
    private double zeroS = Double.NaN;
    private double lastStartS;
    private double lastEndS;
    private long workers;

    private RawFile() {}

    static RunPart read(SavedFile file, ImportTarget target) throws IOException {
        RawFile raw = new RawFile();
        Rows.read(file, COLUMNS, 2, 1, target, (row, line) -> {
            if (!raw.add(row[0], row[1], (long) row[2])) {
                throw Failure.badInput(
                        file.name() + ":" + line
                                + ": this row's start or latency does not fit the rows before it; give one run's rows, in their order");
            }
        });
        if (raw.all.sums.weight() == 0) {
            throw Failure.badInput(file.name() + " has BenchBase's header, but no rows of figures");
        }
        return raw.finish();
    }

    private boolean add(double epochS, double latencyUs, long worker) {
        zeroS = Double.isNaN(zeroS) ? epochS : zeroS;
        double startS = epochS - zeroS;
        double endS = startS + latencyUs / 1e6;
        if (!(latencyUs >= 0 && startS > lastStartS - 1 && endS < lastStartS + LONGEST_WAIT_S)) {
            return false;
        }
        while (startS >= (double) nextSecond + 1) {
            closeSecond(1);
        }
        open.computeIfAbsent(Math.max(nextSecond, (long) endS), second -> new Span())
                .add(latencyUs);
        all.add(latencyUs);
        lastStartS = Math.max(lastStartS, startS);
        lastEndS = Math.max(lastEndS, endS);
        workers = Math.max(workers, worker + 1);
        return true;
    }

    private RunPart finish() {
        // The tail of a run is a sliver whose rate says nothing, unless the run has nothing else.
        if (lastStartS - (double) nextSecond >= 0.5 || nextSecond == 0) {
            closeSecond(Math.max(0.001, Figures.thousandths(Math.min(1, lastEndS - (double) nextSecond))));
        }
        part.payloads.add(Histograms.latencies(all.histogram, 0, Figures.thousandths(lastEndS), true, all.maxMs));
        part.zeroMs = Math.round(zeroS * 1000);
        part.summary.parameters.put("clients", String.valueOf(workers));
        part.summary.transactions = all.histogram.getTotalCount();
        part.summary.tps = Figures.thousandths(all.sums.weight() / Math.max(0.001, lastEndS));
        part.summary.latencyMs = Figures.thousandths(all.sums.mean());
        part.summary.stddevMs = Figures.thousandths(all.sums.stddev());
        return part;
    }

    private void closeSecond(double lengthS) {
        Span span = open.remove(nextSecond);
        double fromS = (double) nextSecond++;
        if (span == null) {
            part.payloads.add(Interval.of(fromS, fromS + lengthS, 0, null, null));
            return;
        }
        part.payloads.add(Interval.of(
                fromS,
                fromS + lengthS,
                Figures.thousandths(span.sums.weight() / lengthS),
                Figures.thousandths(span.sums.mean()),
                Figures.thousandths(span.sums.stddev())));
        part.payloads.add(Histograms.latencies(span.histogram, fromS, fromS + lengthS, false, span.maxMs));
    }
}

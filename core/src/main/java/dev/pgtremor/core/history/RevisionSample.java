package dev.pgtremor.core.history;

import dev.pgtremor.core.stats.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** One revision's runs at one point, as logarithms of the metric. */
final class RevisionSample {
    private final int revision;
    private double[] measured = {};
    private double median;

    /** As measured, but for wild runs. All tests are made on these. */
    private double[] logs = {};

    private Sample summary = new Sample(0, 0, 0);

    RevisionSample(int revision) {
        this.revision = revision;
    }

    void add(double log) {
        measured = Arrays.copyOf(measured, measured.length + 1);
        measured[measured.length - 1] = log;
        Arrays.sort(measured);
        median = Sample.medianOfSorted(measured, measured.length);
        use(measured);
    }

    /**
     * Winsorises the runs that lie further than the limit beyond both the revision's other runs and its neighbours: each
     * counts as the nearest of those.
     *
     * @param lowest the lower of the neighbours' medians
     */
    void tame(double lowest, double highest, double limit) {
        double[] tamed = measured;
        for (int run = 0; run < measured.length; run++) {
            double low = lowest;
            double high = highest;
            if (measured.length > 1) {
                double others = measured.length == 2 ? measured[1 - run] : median;
                low = Math.min(low, others);
                high = Math.max(high, others);
            }
            if (measured[run] < low - limit || measured[run] > high + limit) {
                tamed = Arrays.equals(tamed, measured) ? measured.clone() : tamed;
                tamed[run] = measured[run] < low ? low : high;
            }
        }
        if (!Arrays.equals(tamed, logs)) {
            use(tamed);
        }
    }

    /** The same revision with its wild runs as they were measured. */
    RevisionSample untamed() {
        RevisionSample copy = new RevisionSample(revision);
        measured().forEach(copy::add);
        return copy;
    }

    private void use(double[] values) {
        logs = values;
        summary = Sample.of(logs());
    }

    /** Of the runs as they were measured. */
    double median() {
        return median;
    }

    /** The runs as they were measured, in ascending order. */
    DoubleStream measured() {
        return DoubleStream.of(measured);
    }

    /** The distance between its lowest and its highest run, as they were measured. */
    double range() {
        return measured[measured.length - 1] - measured[0];
    }

    int revision() {
        return revision;
    }

    Sample summary() {
        return summary;
    }

    double mean() {
        return summary.mean();
    }

    DoubleStream logs() {
        return DoubleStream.of(logs);
    }

    /** Each revision weighs the same, because its runs may share an offset that no repeat averages away. */
    static double mean(List<RevisionSample> samples) {
        double sum = 0;
        for (RevisionSample sample : samples) {
            sum += sample.mean();
        }
        return sum / samples.size();
    }

    /** The sum of the revisions' squared deviations from their mean. */
    static double squares(List<RevisionSample> samples) {
        double mean = mean(samples);
        double squares = 0;
        for (RevisionSample sample : samples) {
            squares += (sample.mean() - mean) * (sample.mean() - mean);
        }
        return squares;
    }
}

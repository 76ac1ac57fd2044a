package dev.pgtremor.core.history;

import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** One revision's runs at one point, as logarithms of the metric. */
final class RevisionSample {
    private final int revision;
    private final List<Double> logs = new ArrayList<>();
    private Sample summary = new Sample(0, 0, 0);

    RevisionSample(int revision) {
        this.revision = revision;
    }

    void add(double log) {
        logs.add(log);
        summary = Sample.of(logs());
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
        return logs.stream().mapToDouble(Double::doubleValue);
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

package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.stats.Sample;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** One sampler's samples during an episode, and the usual ones to hold them against. */
record SampleWindow(List<TimedSample> during, List<TimedSample> usual) {
    /** With fewer, there is no telling what is usual. */
    private static final int FEWEST_USUAL = 3;
    /** A sample that only brushes the episode says more about the calm beside it. */
    private static final double LEAST_OVERLAP = 0.1;

    private static final double SIGMAS = 4;

    /** For a change for the better the roles are swapped: the suspect is what was there just before it. */
    static SampleWindow of(List<TimedSample> all, Suspicion episode) {
        long fromMs = episode.fromMs();
        List<TimedSample> during = all.stream()
                .filter(one -> Math.min(episode.toMs(), one.toMs()) - Math.max(fromMs, one.fromMs())
                        > LEAST_OVERLAP * Math.min(episode.toMs() - fromMs, one.toMs() - one.fromMs()))
                .toList();
        List<TimedSample> before = all.stream()
                .filter(one -> one.toMs() <= fromMs + LEAST_OVERLAP * (one.toMs() - one.fromMs()))
                .toList();
        return episode.better()
                ? new SampleWindow(before.subList(Math.max(0, before.size() - during.size()), before.size()), during)
                : new SampleWindow(during, before);
    }

    /**
     * A figure during the episode against its usual level. Where either is unknown, it exceeds nothing.
     *
     * @param level the mean of the higher half of the episode's samples, since an episode begins and ends in mid-sample
     */
    record Rise(String figure, double usual, double noise, double level) {
        /** Whether it rose by at least so much, and by more than its own noise explains. */
        boolean exceeds(double least) {
            return excess() >= Math.max(least, SIGMAS * noise);
        }

        /** The rise as evidence for a cause, if it exceeds so much. */
        Optional<Evidence> evidence(String cause, double least) {
            return exceeds(least) ? Optional.of(new Evidence(cause, figure, usual, level, 0)) : Optional.empty();
        }

        double excess() {
            return level - usual;
        }

        /** The excess, or 0 if it is negative or unknown. */
        double growth() {
            return excess() > 0 ? excess() : 0;
        }
    }

    Rise rise(String name) {
        return rise(name, one -> one.figure(name));
    }

    /** For a figure that is derived from the sampled ones. */
    Rise rise(String name, ToDoubleFunction<TimedSample> figure) {
        double[] now = known(during, figure).toArray();
        double[] before = known(usual, figure).toArray();
        if (before.length < FEWEST_USUAL || now.length == 0) {
            return new Rise(name, Double.NaN, Double.NaN, Double.NaN);
        }
        double median = Sample.upperMedian(DoubleStream.of(before));
        double mad = Sample.upperMedian(DoubleStream.of(before).map(value -> Math.abs(value - median)));
        double level =
                DoubleStream.of(now).sorted().skip(now.length / 2).average().orElseThrow();
        return new Rise(name, median, Sample.MAD_TO_SIGMA * mad, level);
    }

    /** The highest during the episode; 0 if there is none. */
    double most(ToDoubleFunction<TimedSample> figure) {
        return known(during, figure).max().orElse(0);
    }

    /** The most backends that one look saw in these wait events during the episode. */
    double peak(Predicate<String> events) {
        return most(one -> one.each(events, WaitSample::peakOf).sum());
    }

    /** The lower median before the episode; 0 if there is none. */
    double typical(ToDoubleFunction<TimedSample> figure) {
        double[] before = known(usual, figure).sorted().toArray();
        return before.length == 0 ? 0 : before[(before.length - 1) / 2];
    }

    private static DoubleStream known(List<TimedSample> samples, ToDoubleFunction<TimedSample> figure) {
        return samples.stream().mapToDouble(figure).filter(Double::isFinite);
    }
}

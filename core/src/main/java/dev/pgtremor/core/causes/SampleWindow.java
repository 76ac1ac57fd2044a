package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One sampler's samples during an episode, and the usual ones to hold them against. */
final class SampleWindow {
    /** With fewer, there is no telling what is usual. */
    private static final int FEWEST_USUAL = 3;
    /** A sample that only brushes the episode says more about the calm beside it. */
    private static final double LEAST_OVERLAP = 0.1;

    private static final double SIGMAS = 4;

    final List<TimedSample> during;
    private final List<TimedSample> all;
    private final Suspicion episode;
    private @Nullable List<TimedSample> usual;

    /** For a change for the better the roles are swapped: the suspect is what was there just before it. */
    SampleWindow(List<TimedSample> all, Suspicion episode) {
        this.all = all;
        this.episode = episode;
        List<TimedSample> within = new ArrayList<>();
        for (TimedSample one : all) {
            if (falls(one, episode.fromMs(), episode.toMs())) {
                within.add(one);
            }
        }
        if (episode.better()) {
            List<TimedSample> before = before(List.of());
            during = before.subList(Math.max(0, before.size() - within.size()), before.size());
            usual = within;
        } else {
            during = within;
        }
    }

    /**
     * The figure, if it rose by at least so much, and by more than its own noise explains. Most figures stay small, and for
     * those the usual level is never worked out.
     */
    Optional<Rise> rise(ToDoubleFunction<TimedSample> figure, double least) {
        return rise(figure, least, SIGMAS);
    }

    Optional<Rise> rise(ToDoubleFunction<TimedSample> figure, double least, double sigmas) {
        double[] now = sorted(during, figure);
        double level = 0;
        for (int i = now.length / 2; i < now.length; i++) {
            level += now[i] / (now.length - now.length / 2);
        }
        if (now.length == 0 || level < least) {
            return Optional.empty();
        }
        double[] before = sorted(usual(), figure);
        if (before.length < FEWEST_USUAL) {
            return Optional.empty();
        }
        double median = before[before.length / 2];
        return level - median >= least && level - median >= sigmas * stddev(before)
                ? Optional.of(new Rise(figure, median, level))
                : Optional.empty();
    }

    /**
     * The same for a figure with a ceiling, which may lie within a few standard deviations of a noisy usual level. It has
     * also risen if it is so much above every usual sample.
     */
    Optional<Rise> boundedRise(ToDoubleFunction<TimedSample> figure, double least) {
        return rise(figure, least)
                .or(() -> rise(figure, least, 0).filter(rise -> {
                    double[] before = sorted(usual(), figure);
                    return rise.level() - before[before.length - 1] >= least;
                }));
    }

    Optional<Rise> rise(String name, double least) {
        return rise(one -> one.figure(name), least);
    }

    /** The time that a share of each sample's span adds up to, within the episode. An unknown share counts for nothing. */
    double seconds(ToDoubleFunction<TimedSample> share) {
        double ms = 0;
        for (TimedSample one : during) {
            double part = share.applyAsDouble(one) * one.spanMs();
            double most = (double) (episode.better() ? one.spanMs() : one.overlapMs(episode.fromMs(), episode.toMs()));
            ms += Double.isNaN(part) ? 0 : Math.max(-most, Math.min(most, part));
        }
        return episode.seconds(Math.round(ms));
    }

    /** The highest during the episode; 0 if there is none. */
    double most(ToDoubleFunction<TimedSample> figure) {
        double most = 0;
        for (TimedSample one : during) {
            double value = figure.applyAsDouble(one);
            most = value > most ? value : most;
        }
        return most;
    }

    double most(String name) {
        return most(one -> one.figure(name));
    }

    /** Whether the figure was sampled during the episode. */
    boolean has(String name) {
        for (TimedSample one : during) {
            if (one.values().containsKey(name)) {
                return true;
            }
        }
        return false;
    }

    /** The median of the usual samples; NaN if there are too few. */
    double typical(ToDoubleFunction<TimedSample> figure) {
        double[] before = sorted(usual(), figure);
        return before.length < FEWEST_USUAL ? Double.NaN : before[before.length / 2];
    }

    double typical(String name) {
        return typical(one -> one.figure(name));
    }

    /** The robust standard deviation of the usual samples; NaN if there are too few. */
    double noise(ToDoubleFunction<TimedSample> figure) {
        double[] before = sorted(usual(), figure);
        return before.length < FEWEST_USUAL ? Double.NaN : stddev(before);
    }

    /** The suspect of the episode's sample that weighs the most, among those that have one in this role. */
    @Nullable
    Culprit culprit(String role, ToDoubleFunction<TimedSample> weight) {
        TimedSample best = null;
        for (TimedSample one : during) {
            if (one.culprit(role) != null && (best == null || weight.applyAsDouble(one) > weight.applyAsDouble(best))) {
                best = one;
            }
        }
        return best == null ? null : best.culprit(role);
    }

    /** The episode's sample that has the most time in common with one from another sampler. */
    @Nullable
    TimedSample beside(TimedSample other) {
        TimedSample best = null;
        long longestMs = 0;
        for (TimedSample one : during) {
            long ms = one.overlapMs(other.fromMs(), other.toMs());
            if (ms > longestMs) {
                best = one;
                longestMs = ms;
            }
        }
        return best;
    }

    /** The calm samples before the episode. If they are too few, all before it; at a run's start, also those after it. */
    private List<TimedSample> usual() {
        List<TimedSample> known = usual;
        if (known == null) {
            known = before(episode.disturbed());
            known = known.size() >= FEWEST_USUAL ? known : before(List.of());
            if (known.size() < FEWEST_USUAL) {
                known = new ArrayList<>(all);
                known.removeAll(during);
                known = episode.usualUntilMs() < episode.fromMs() && known.size() > 2 * FEWEST_USUAL
                        ? known.subList(0, 2 * FEWEST_USUAL)
                        : known;
            }
            usual = known;
        }
        return known;
    }

    private List<TimedSample> before(List<Suspicion.Span> except) {
        Suspicion.Span[] spans = except.toArray(new Suspicion.Span[0]);
        List<TimedSample> before = new ArrayList<>(all.size());
        for (TimedSample one : all) {
            boolean usable = one.toMs() <= episode.usualUntilMs() + LEAST_OVERLAP * one.spanMs();
            for (int i = 0; usable && i < spans.length; i++) {
                usable = !falls(one, spans[i].fromMs(), spans[i].toMs());
            }
            if (usable) {
                before.add(one);
            }
        }
        return before;
    }

    private static boolean falls(TimedSample sample, long fromMs, long toMs) {
        return sample.toMs() > fromMs
                && sample.fromMs() < toMs
                && sample.overlapMs(fromMs, toMs) > LEAST_OVERLAP * Math.min(toMs - fromMs, sample.spanMs());
    }

    private static double stddev(double[] sorted) {
        double[] distances = new double[sorted.length];
        for (int i = 0; i < sorted.length; i++) {
            distances[i] = Math.abs(sorted[i] - sorted[sorted.length / 2]);
        }
        Arrays.sort(distances);
        return Sample.MAD_TO_SIGMA * distances[distances.length / 2];
    }

    private static double[] sorted(List<TimedSample> samples, ToDoubleFunction<TimedSample> figure) {
        double[] values = new double[samples.size()];
        int known = 0;
        for (TimedSample one : samples) {
            values[known] = figure.applyAsDouble(one);
            known += Double.isFinite(values[known]) ? 1 : 0;
        }
        Arrays.sort(values, 0, known);
        return known == values.length ? values : Arrays.copyOf(values, known);
    }
}

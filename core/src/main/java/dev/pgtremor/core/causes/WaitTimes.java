package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.WaitSample;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;

/**
 * How much of an episode the benchmark's backends spent in each kind of wait. Those that queue for a row are counted with
 * the rest, in proportion, since they wait for one of them.
 */
@SuppressWarnings("EnumOrdinal") // indexes arrays that are never stored
final class WaitTimes {
    /** A statement must be this many times older than the oldest that is usually seen in the same wait. */
    private static final double OLDER = 4;
    /** A younger statement has not been held up. */
    private static final double LEAST_AGE_MS = 20;
    /** A wait lasts on after the last look that sees it, on average for half the time between looks. */
    private static final double AFTER_THE_LAST_LOOK_S = 0.05;
    /** Ten looks cannot tell a smaller share of the clients from none. */
    private static final double LEAST_SHARE = 0.05;

    private static final double SIGMAS = 3;

    final SampleWindow window;
    final double clients;
    private final Suspicion episode;
    private final double pace;
    private final boolean rateLimited;
    private final WaitSums.Cache sums;

    /** {@code pace} is the share of the usual throughput that the episode kept. */
    WaitTimes(
            SampleWindow window,
            WaitSums.Cache sums,
            Suspicion episode,
            SampleWindow server,
            double pace,
            boolean rateLimited) {
        this.window = window;
        this.sums = sums;
        this.episode = episode;
        this.pace = pace;
        this.rateLimited = rateLimited;
        double connected = episode.clients() > 0 ? episode.clients() : server.most("benchmark_backends");
        clients = Math.max(1, connected > 0 ? connected : window.most(this::mostActive));
    }

    /** The time by which the share of the clients in these waits rose, or for which they were seen to be held there. */
    double stoodS(WaitKind... waits) {
        if (peak(waits) == 0) {
            return 0;
        }
        double queuedS = window.rise(one -> share(one, waits), LEAST_SHARE)
                .map(rise -> window.seconds(rise::excess))
                .orElse(0.0);
        return Math.max(queuedS, heldS(waits));
    }

    /** The time spent in these waits, less what as many transactions usually spend there. */
    double lostS(WaitKind... waits) {
        if (peak(waits) == 0) {
            return 0;
        }
        ToDoubleFunction<TimedSample> share = one -> share(one, waits);
        double usual = window.typical(share);
        double lostS = window.seconds(one -> share(one, waits) - pace * usual);
        double chanceS = SIGMAS
                * Math.max(LEAST_SHARE, window.noise(share))
                * window.seconds(one -> 1)
                / Math.sqrt(window.during.size());
        return Math.max(lostS > chanceS ? lostS : 0, heldS(waits));
    }

    /** The age of a statement that sat unusually long in these waits, and has not been stuck all along; else 0. */
    double ageS(WaitKind... waits) {
        double ageMs = window.most(one -> oldestMs(one, waits));
        return ageMs >= LEAST_AGE_MS
                        && ageMs >= OLDER * window.typical(one -> oldestMs(one, waits))
                        && ageMs / 1000 <= 2 * episode.lengthS() + episode.pauseS()
                ? ageMs / 1000 + AFTER_THE_LAST_LOOK_S
                : 0;
    }

    /** The most backends that one look saw in these waits during the episode. */
    double peak(WaitKind... waits) {
        return window.most(one -> sum(of(one).peaks, waits));
    }

    double backends(TimedSample sample, WaitKind... waits) {
        return sum(of(sample).backends, waits);
    }

    /** The event of these kinds at which the most time was spent. */
    String commonest(WaitKind... waits) {
        Map<String, Double> totals = new HashMap<>();
        for (TimedSample one : window.during) {
            benchmarks(one).backends().forEach((event, backends) -> {
                if (List.of(waits).contains(WaitKind.of(event))) {
                    totals.merge(event, backends, Double::sum);
                }
            });
        }
        return totals.entrySet().stream()
                .max(Map.Entry.<String, Double>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse("");
    }

    /** Such as "6 of 8 backends waited on IO:WalSync (usually 0.5)". */
    String describe(WaitKind... waits) {
        String event = commonest(waits);
        double usual = window.typical(one -> benchmarks(one).backends().getOrDefault(event, 0.0));
        return ofAll(window.most(one -> benchmarks(one).peakOf(event)))
                + (event.equals(WaitSample.RUNNING) ? " were running" : " waited on " + event)
                + (usual > 0 ? " (usually " + Figures.rounded(usual) + ")" : "");
    }

    /** Such as "6 of 8 backends". */
    String ofAll(double backends) {
        long count = Math.round(backends);
        return count + " of " + Math.max(count, Math.round(clients)) + " backends";
    }

    /** A short hold-up is measured better by a statement's age than by the few looks that saw it. */
    private double heldS(WaitKind... waits) {
        double ageS = ageS(waits);
        if (ageS == 0) {
            return 0;
        }
        double held;
        if (hasRows(waits)) {
            // Many may queue for a row at any time, so only those beyond the usual count.
            double usual = window.typical(one -> sum(of(one).peaks, waits));
            // A queue for rows alone may stand behind an idle client, which is not among those at work.
            held = window.most(one -> (sum(of(one).peaks, waits) - usual)
                    / Math.max(1, (waits.length > 1 ? atWork(one) : clients) - usual));
        } else {
            held = window.most(one -> shareOf(of(one).peaks, waits, atWork(one)));
        }
        return Math.min(ageS, episode.lengthS()) * Math.min(1, held);
    }

    /** Under a rate limit, the clients that have no transaction are not held up by anything. */
    private double atWork(TimedSample sample) {
        return rateLimited ? Math.min(clients, mostActive(sample)) : clients;
    }

    private double share(TimedSample sample, WaitKind... waits) {
        return shareOf(of(sample).backends, waits, clients);
    }

    private static double shareOf(double[] backends, WaitKind[] waits, double all) {
        double here = sum(backends, waits);
        double behind = hasRows(waits) ? 0 : backends[WaitKind.ROW_LOCK.ordinal()];
        return here / Math.max(1, Math.max(here, all - behind));
    }

    private double mostActive(TimedSample sample) {
        return Arrays.stream(of(sample).peaks).sum();
    }

    private double oldestMs(TimedSample sample, WaitKind[] waits) {
        double oldest = 0;
        for (WaitKind kind : waits) {
            oldest = Math.max(oldest, of(sample).oldestMs[kind.ordinal()]);
        }
        return oldest;
    }

    private WaitSums of(TimedSample sample) {
        return sums.of(Objects.requireNonNull(sample.waits()));
    }

    private static WaitSample benchmarks(TimedSample sample) {
        return Objects.requireNonNull(sample.waits()).benchmark();
    }

    private static boolean hasRows(WaitKind[] waits) {
        return Arrays.asList(waits).contains(WaitKind.ROW_LOCK);
    }

    private static double sum(double[] byKind, WaitKind[] waits) {
        double sum = 0;
        for (WaitKind kind : waits) {
            sum += byKind[kind.ordinal()];
        }
        return sum;
    }
}

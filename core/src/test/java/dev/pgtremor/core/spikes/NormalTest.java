package dev.pgtremor.core.spikes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class NormalTest {
    @Property(seed = "31", tries = 20)
    void aWindowThatSlidesIsTheSameAsOneMadeOfItsLatestIntervals(@ForAll long seed) {
        Random random = new Random(seed);
        List<Reading> all = new ArrayList<>();
        Normal sliding = new Normal(List.of());

        for (int i = 0; i < 120; i++) {
            all.add(new Reading(0, i, i + 1, 1 + random.nextInt(30), random.nextInt(5), 1, true, false, 0));
            sliding.add(all.get(i));
            List<Reading> latest = all.subList(Math.max(0, i + 1 - Thresholds.NORMAL_INTERVALS), i + 1);

            assertThat(figures(sliding)).isEqualTo(figures(new Normal(latest)));
            assertThat(sliding.tps.median())
                    .isEqualTo(Sample.median(latest.stream().mapToDouble(Reading::tps)));
        }
    }

    @Property(seed = "32", tries = 20)
    void noPauseIsLongerThanTheCheapBoundOnIt(@ForAll long seed) {
        Random random = new Random(seed);
        int pauses = 0;
        for (int i = 0; i < 200; i++) {
            double tps = Math.pow(10, random.nextDouble(0.5, 6));
            double latencyMs = 1000 * Math.pow(10, random.nextDouble(0, 2)) / tps;
            boolean limited = random.nextBoolean();
            Normal normal = new Normal(List.of(new Reading(0, 0, 1, tps, latencyMs, latencyMs / 3, true, limited, 0)));
            double slowdown = Math.exp(random.nextDouble(-1, 2));
            double stddevMs = latencyMs * Math.exp(random.nextDouble(-2, 6));
            Reading next = new Reading(0, 1, 2, tps / slowdown, latencyMs * slowdown, stddevMs, true, limited, 0);

            double surelyMs = Pause.in(next, normal).surelyMs();
            assertThat(surelyMs).isLessThanOrEqualTo(Pause.longestPossibleMs(next, normal));
            pauses += surelyMs > 0 ? 1 : 0;
        }
        assertThat(pauses).isGreaterThan(50);
    }

    private static List<Double> figures(Normal normal) {
        return List.of(
                normal.tps.noise(), normal.latency.median(), normal.stddevMs(), normal.clients(), normal.periodS());
    }
}

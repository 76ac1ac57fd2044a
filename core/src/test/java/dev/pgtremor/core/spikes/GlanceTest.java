package dev.pgtremor.core.spikes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class GlanceTest {
    @Property(seed = "32", tries = 20)
    void whatAGlanceFindsCalmTheJudgeFindsCalm(@ForAll long seed) {
        Random random = new Random(seed);
        int calm = 0;
        for (int i = 0; i < 1000; i++) {
            Supplier<Reading> readings = readings(random, () -> 1);
            List<Reading> window =
                    Stream.generate(readings).limit(1 + random.nextInt(40)).toList();
            Reading next = stray(readings.get(), random);
            double floorMs = List.of(10.0, 75.0, 400.0).get(random.nextInt(3));
            if (Glance.calm(next, Rankings.of(window), floorMs)) {
                calm++;
                Judge judge = new Judge(Normal.of(window), floorMs);
                assertThat(List.of(judge.skippedTicks(next), judge.disturbed(next), judge.dipped(next)))
                        .as("%s", next)
                        .containsOnly(false);
            }
        }
        assertThat(calm).isBetween(100, 900);
    }

    @Property(seed = "33", tries = 20)
    void whatAGlanceFindsLevelIsNoStep(@ForAll long seed) {
        Random random = new Random(seed);
        int level = 0;
        int steps = 0;
        for (int i = 0; i < 500; i++) {
            int earlier = 5 + random.nextInt(26);
            double step = Math.exp(random.nextDouble(-0.4, 0.4));
            AtomicInteger made = new AtomicInteger();
            List<Reading> window = Stream.generate(readings(random, () -> made.getAndIncrement() < earlier ? 1 : step))
                    .limit(earlier + 10)
                    .toList();
            boolean stepped =
                    Step.between(Normal.of(window.subList(0, earlier)), window.subList(earlier, earlier + 10));
            boolean glanced = Glance.level(window.get(earlier + 9), Rankings.of(window), window.size(), 10);
            assertThat(stepped && glanced).isFalse();
            steps += stepped ? 1 : 0;
            level += glanced ? 1 : 0;
        }
        assertThat(List.of(level, steps)).allMatch(count -> count > 10);
    }

    /** Of one made-up run, with the given slowdown. */
    private static Supplier<Reading> readings(Random random, DoubleSupplier slowdown) {
        double tps = Math.pow(10, random.nextDouble(0.5, 6));
        double latencyMs = 1000 * Math.pow(10, random.nextDouble(0, 2)) / tps;
        double noise = Math.pow(10, random.nextDouble(-3, -0.7));
        boolean mean = random.nextInt(4) > 0;
        boolean rateLimited = random.nextInt(4) == 0;
        return () -> {
            double factor = slowdown.getAsDouble() * Math.exp(noise * random.nextGaussian());
            return new Reading(
                    0, 0, 1, tps / factor, latencyMs * factor, mean ? latencyMs * factor / 3 : 0, mean, rateLimited, 4);
        };
    }

    private static Reading stray(Reading usual, Random random) {
        DoubleSupplier factor = () -> random.nextBoolean() ? 1 : Math.exp(random.nextDouble(-1, 1));
        return new Reading(
                0,
                0,
                factor.getAsDouble(),
                usual.tps() * factor.getAsDouble(),
                usual.latencyMs() * factor.getAsDouble(),
                usual.stddevMs() * Math.pow(factor.getAsDouble(), 5),
                usual.mean(),
                usual.rateLimited(),
                4);
    }
}

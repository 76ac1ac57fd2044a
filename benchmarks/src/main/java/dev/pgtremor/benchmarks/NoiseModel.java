package dev.pgtremor.benchmarks;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/** The distribution of the noise between runs, scaled to a standard deviation of 1. */
enum NoiseModel {
    NORMAL,
    /** Student's t with three degrees of freedom. */
    HEAVY_TAILED,
    /** A quarter of the runs are slower by five times the noise within a mode. */
    TWO_MODES;

    double draw(SplittableRandom random) {
        return switch (this) {
            case NORMAL -> random.nextGaussian();
            case HEAVY_TAILED ->
                random.nextGaussian()
                        / Math.sqrt(DoubleStream.generate(random::nextGaussian)
                                .limit(3)
                                .map(z -> z * z)
                                .sum());
            case TWO_MODES ->
                (random.nextGaussian() - (random.nextInt(4) == 0 ? 5 : 0)) / Math.sqrt(1 + 25 * 0.25 * 0.75);
        };
    }
}

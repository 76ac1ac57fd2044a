package dev.pgtremor.core.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class CorrectionsTest {
    @Test
    void holmStopsAtTheFirstThatFails() {
        assertThat(Corrections.holm(DoubleStream.of(0.04, 0.012, 0.016, 0.03), 0.05))
                .isEqualTo(0.016);
        assertThat(Corrections.holm(DoubleStream.of(0.03, 0.03), 0.05)).isNegative();
    }

    @Test
    void benjaminiHochbergGoesByTheLastThatPasses() {
        assertThat(Corrections.benjaminiHochberg(DoubleStream.of(0.9, 0.02, 0.03, 0.035), 0.05))
                .isEqualTo(0.035);
        assertThat(Corrections.benjaminiHochberg(DoubleStream.of(0.03, 0.9), 0.05))
                .isNegative();
    }
}

package dev.pgtremor.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FiguresTest {
    @Property(seed = "41", tries = 3000)
    void numbersReadAsTheJdkWritesThem(@ForAll long seed) {
        Random random = new Random(seed);
        double value = (random.nextBoolean() ? 1 : -1) * Math.rint(Math.pow(10, random.nextDouble(3, 16))) / 10;
        double small = random.nextInt(9) == 0 ? Math.copySign(0, value) : value / 100;
        StringBuilder appended = new StringBuilder();

        Figures.append(appended, small);

        assertThat(appended).hasToString(Double.toString(small));
        assertThat(Figures.rounded(value)).isEqualTo(String.format(Locale.ROOT, "%,.0f", value));
        assertThat(Figures.count((long) value, "run")).isEqualTo(String.format(Locale.ROOT, "%,d runs", (long) value));
    }
}

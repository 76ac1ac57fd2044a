package dev.pgtremor.core.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Partner;
import dev.pgtremor.core.results.History;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReferenceTest {
    private final Random random = new Random(1);
    private final Runs runs = new Runs();
    private int night;

    /** Nights of three blocks each, on a machine with a noise of 10%. */
    private void nights(int count, String reference, double referenceTps, double ratio) {
        for (int i = 0; i < 3 * count; i++) {
            double theirs = referenceTps * Math.exp(0.1 * random.nextGaussian());
            runs.labelled("r" + (night + i / 3), false)
                    .in(new Block(night + "-" + i, "stable", "1", 20, true))
                    .with(new Partner(reference, theirs))
                    .add("master", theirs * ratio * Math.exp(0.01 * random.nextGaussian()));
        }
        night += count;
    }

    private History history() {
        return Timeline.of(runs.all()).get(0).history();
    }

    @Test
    void aNewMachineIsNoChangeAndASmallLossOnItIsFound() {
        nights(12, "18.0", 1000, 1);
        nights(8, "18.0", 600, 1);
        nights(6, "18.0", 600, 0.97);

        assertThat(history().changes()).singleElement().satisfies(change -> {
            assertThat(change.revision()).isEqualTo("r20");
            assertThat(change.changePct()).isCloseTo(-3, within(0.7));
        });
        assertThat(history().tracks()).singleElement().satisfies(track -> {
            assertThat(track.relative()).isTrue();
            assertThat(track.marks().get(0).level()).isCloseTo(100, within(0.7));
        });
    }

    @Test
    void anotherReferenceBeginsAnotherTrack() {
        nights(12, "17.0", 1000, 1.2);
        nights(12, "18.0", 1200, 1);

        assertThat(history().changes()).isEmpty();
        assertThat(history().tracks())
                .extracting(track -> track.parameters().get(History.Track.PAIRED_WITH))
                .containsExactly("stable@17.0", "stable@18.0");
    }

    @Test
    void aRunWhoseReferenceDidNotFinishIsLeftOut() {
        nights(3, "18.0", 1000, 1);
        runs.with().add("master", 500);

        assertThat(history().tracks()).hasSize(1);
        assertThat(history().revisions().get(2).runs()).isEqualTo(3);
    }
}

package dev.pgtremor.core.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Profile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RecentProfilesTest {
    private static final Profile.Method METHOD = new Profile.Method(500, Profile.CallGraph.FLAT, true, true, null);

    private final Random random = new Random(1);
    private final RecentProfiles profiles = new RecentProfiles();
    private int second;

    @Test
    void theFunctionThatTookOverIsNamedWithItsShareOfACore() {
        steady(10);
        add(200, 0.5, Map.of("s_lock", 250L));

        assertThat(profiles.risers(10, 11)).contains(List.of(new Riser("s_lock", 0, 50)));
        assertThat(Riser.describe(List.of(new Riser("s_lock", 0, 50), new Riser("memcpy", 2, 9))))
                .isEqualTo("s_lock rose from 0% to 50% of a core, and memcpy from 2% to 9%");
    }

    @Test
    void theNoiseOfSamplingNamesNothing() {
        steady(10);
        for (int i = 0; i < 500; i++) {
            steady(1);

            assertThat(profiles.risers(second - 1, second)).contains(List.of());
        }
    }

    @Test
    void neitherAStallNorMoreOfTheSameWorkNamesAnything() {
        steady(10);
        add(0, 0, Map.of());
        add(1200, 3, Map.of());

        assertThat(profiles.risers(10, 11)).contains(List.of());
        assertThat(profiles.risers(11, 12)).contains(List.of());
    }

    @Test
    void anEarlierEpisodeDoesNotHideTheNext() {
        steady(6);
        add(200, 0.5, Map.of("s_lock", 250L));
        steady(1);
        add(200, 0.5, Map.of("s_lock", 250L));

        assertThat(new RecentProfiles(profiles.state()).risers(8, 9).orElseThrow())
                .extracting(Riser::name)
                .containsExactly("s_lock");
    }

    @Test
    void thereIsNoAnswerBeforeTheProfileComesOrOnceTheNormalHasGone() {
        steady(10);
        assertThat(profiles.risers(10, 11)).isEmpty();

        steady(100);
        assertThat(profiles.risers(10, 110)).isEmpty();
        assertThat(profiles.state()).hasSizeLessThan(100);
    }

    private void steady(int seconds) {
        for (int i = 0; i < seconds; i++) {
            add(400, 1, Map.of());
        }
    }

    /** Draws so many samples of the usual work, in which a few functions are hot and most are rare. */
    private void add(int samples, double pace, Map<String, Long> unusual) {
        Map<String, Long> counts = new HashMap<>(unusual);
        for (int i = 0; i < samples; i++) {
            counts.merge("f" + (int) Math.pow(300, random.nextDouble()), 1L, Long::sum);
        }
        profiles.add(new Profile(second, ++second, false, 20_000 * pace, METHOD, Stacks.largest(counts, 30)));
    }
}

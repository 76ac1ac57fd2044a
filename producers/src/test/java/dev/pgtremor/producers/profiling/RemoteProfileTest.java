package dev.pgtremor.producers.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Profile;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RemoteProfileTest {
    private static final long ZERO_MS = 1_700_000_000_000L;
    private static final Profile.Method METHOD = new Profile.Method(499, Profile.CallGraph.FLAT, true, true, null);

    @Test
    void onlyTheSlicesWithinTheRunCountEachWithTheTransactionsOfItsOwnSecond() {
        RemoteProfile profile = new RemoteProfile();
        for (int i = -2; i <= 5; i++) {
            Map<String, Long> stacks = Map.of("backend;[postgres];until_" + i, 10L);
            profile.accept(new Profile(0, 1, false, 0, METHOD, stacks), ZERO_MS + 1000L * i + 250);
        }
        assertThat(profile.due()).isEmpty();
        for (int second = 1; second <= 4; second++) {
            profile.accept(Interval.of(second - 1, second, 1000 * second, null, null), ZERO_MS + 1000L * second);
        }

        List<Profile> profiles = profile.finish();

        assertThat(profiles)
                .containsExactly(
                        new Profile(0.25, 1.25, false, 1250, METHOD, Map.of("until_1", 10L)),
                        new Profile(1.25, 2.25, false, 2250, METHOD, Map.of("until_2", 10L)),
                        new Profile(2.25, 3.25, false, 3250, METHOD, Map.of("until_3", 10L)),
                        new Profile(
                                1.25,
                                3.25,
                                true,
                                5500,
                                METHOD,
                                Map.of("backend;[postgres];until_2", 10L, "backend;[postgres];until_3", 10L)));
    }
}

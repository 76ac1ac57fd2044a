package dev.pgtremor.core.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.profiles.Riser;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProfiledEpisodesTest {
    private static final Profile.Method METHOD = new Profile.Method(500, Profile.CallGraph.FLAT, true, true, null);
    private static final int SPIKE_S = 20;

    /** Each second's profile comes three seconds after it. */
    private static SampledRun withASpike(int seconds) {
        SampledRun run = new SampledRun();
        for (int second = 0; second < seconds; second++) {
            run = second == SPIKE_S ? run.pause() : run.steady(1);
            int profiled = second - 3;
            if (profiled >= 0) {
                Map<String, Long> counts = profiled == SPIKE_S
                        ? Map.of("ExecScan", 160L, "hash_bytes", 250L)
                        : Map.of("ExecScan", 400L, "hash_bytes", 10L);
                run.add(
                        Event.HOST,
                        new Profile(
                                profiled, profiled + 1, false, profiled == SPIKE_S ? 4000 : 10_000, METHOD, counts));
            }
        }
        return run;
    }

    @Test
    void aSpikeNamesTheFunctionThatRoseOnceItsProfileHasComeAndKeepsIt() {
        assertThat(withASpike(SPIKE_S + 3).findings())
                .singleElement()
                .satisfies(spike -> assertThat(spike.functions()).isNull());
        assertThat(withASpike(120).findings()).singleElement().satisfies(spike -> {
            assertThat(spike.functions()).extracting(Riser::name).containsExactly("hash_bytes");
            assertThat(spike.message()).endsWith("; hash_bytes rose from 2% to 50% of a core");
        });
    }

    @Test
    void storingTheAnalysisAfterEachEventChangesNothing() {
        List<Event> events = withASpike(30).ended();
        RunAnalysis kept = new RunAnalysis(events.get(0));
        RunAnalysis stored = new RunAnalysis(events.get(0));

        for (Event event : events) {
            stored = Codec.copy(stored, RunAnalysis.class);
            assertThat(stored.accept(event)).isEqualTo(kept.accept(event));
        }
    }
}

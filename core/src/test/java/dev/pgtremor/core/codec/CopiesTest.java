package dev.pgtremor.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Joined;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.Bulletin;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.runs.RunAnalysis;
import dev.pgtremor.core.verdicts.Rules;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CopiesTest {
    @Property(seed = "24", tries = 5)
    void aCopyOfARunsStateIsWhatDecodingGivesAndSharesNothingThatChanges(@ForAll long seed) throws UnreadableException {
        Random random = new Random(seed);
        SampledRun run = new SampledRun().add("client-2", new Joined(Parameters.NONE, List.of()));
        for (int i = 0; i < 12; i++) {
            run.seeing(List.of("", "Lock:relation=8", "buffers_checkpoint_per_s=900", "connections=3")
                            .get(random.nextInt(4)))
                    .at(1 + random.nextInt(6), random.nextInt(4) == 0 ? 3000 : 10_000)
                    .add("client-2", Interval.of(i, i + 1, 100 + i, 1.0, 0.5))
                    .add(
                            Event.CLIENT,
                            new Latencies(
                                    i,
                                    i + 1,
                                    false,
                                    1000,
                                    1.0,
                                    2.0,
                                    random.nextInt(4) == 0 ? 900.0 : 3.0,
                                    901.0,
                                    902.0,
                                    null));
            if (random.nextInt(3) == 0) {
                run.pause();
            }
        }
        List<Event> events = run.ended();
        RunAnalysis kept = new RunAnalysis(events.get(0));
        RunAnalysis state = new RunAnalysis(events.get(0));

        for (Event event : events) {
            RunAnalysis snapshot = state;
            String before = json(snapshot);
            state = Codec.copy(snapshot, RunAnalysis.class);

            assertThat(json(state)).isEqualTo(json(Codec.decode(before.getBytes(UTF_8), RunAnalysis.class)));
            assertThat(state.accept(event)).isEqualTo(kept.accept(event));
            assertThat(json(snapshot)).isEqualTo(before);
        }
    }

    @Test
    void aCopyOfAnExperimentsStateSharesNothingThatChanges() {
        record Both(Experiment experiment, Bulletin bulletin) {}
        Both state = new Both(new Experiment("study"), new Bulletin());

        for (RunResult run :
                new Runs().add("a", 100, 101, 99, 100).add("b", 80, 81, 79, 80).all()) {
            Both snapshot = state;
            String before = json(snapshot);
            state = Codec.copy(snapshot, Both.class);

            assertThat(json(state)).isEqualTo(before);
            state.experiment().accept(run);
            assertThat(state.bulletin().update(state.experiment().conclusions(Rules.USUAL), 1, 0))
                    .isNotEmpty();
            assertThat(json(snapshot)).isEqualTo(before);
        }
    }

    @Test
    void whatItCannotCopyIsRefusedAndNotShared() {
        assertThatThrownBy(() -> Codec.copy(List.of(new long[1]), Object.class)).hasMessageContaining("long[]");
    }

    private static String json(Object state) {
        return new String(Codec.encode(state), UTF_8);
    }
}

package dev.pgtremor.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.experiments.Bulletin;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.core.verdicts.Rules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Real samples of format version 1. They are never written again: every later version must open them whole. */
public class StoredFormatsTest {
    @Test
    void anArchiveOpensWholeAndGivesItsFinding() throws Exception {
        List<Event> events = whole("archive.jsonl", Event.class);

        assertThat(Recordings.report(events).findings())
                .extracting(Finding::id, Finding::kind)
                .containsExactly(tuple(events.get(0).run() + ".client.9000", Finding.Kind.SPIKE));
    }

    @Test
    void everyKindOfSnapshotOpensWhole() throws Exception {
        assertThat(whole("snapshots.jsonl", Snapshot.class))
                .hasExactlyElementsOfTypes(
                        RunResult.class, Exclusion.class, Finding.class, SeriesSnapshot.class, VerdictSnapshot.class);
    }

    @Test
    void anExperimentsStateOpensWholeAndRemembersWhatItSaid() throws Exception {
        Experiment experiment = whole("experiment.json", Experiment.class).get(0);

        assertThat(experiment.counting()).hasSize(9);
        assertThat(whole("bulletin.json", Bulletin.class).get(0).update(experiment.conclusions(Rules.USUAL), 1, 0))
                .noneMatch(changed -> changed.timeMs() == 1);
    }

    /** Reads each line, and checks that writing it again loses and changes nothing. New fields may come. */
    private static <T> List<T> whole(String name, Class<T> type) throws IOException, UnreadableException {
        List<T> all = new ArrayList<>();
        for (String line : Recordings.resource("/format-1/" + name).lines().toList()) {
            all.add(Codec.decode(line.getBytes(UTF_8), type));
            assertHolds(
                    new ObjectMapper().readTree(Codec.encode(all.get(all.size() - 1))),
                    new ObjectMapper().readTree(line),
                    name);
        }
        return all;
    }

    public static void assertHolds(JsonNode again, JsonNode stored, String path) {
        if (stored.isValueNode()) {
            assertThat(again).as(path).isEqualTo(stored);
        }
        stored.properties()
                .forEach(field ->
                        assertHolds(again.path(field.getKey()), field.getValue(), path + "/" + field.getKey()));
        for (int i = 0; stored.isArray() && i < stored.size(); i++) {
            assertHolds(again.path(i), stored.get(i), path + "/" + i);
        }
    }
}

package dev.pgtremor.core.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredAnalysisTest {
    @Test
    void aStateOfVersion1FromMidEpisodeCarriesOn() throws UnreadableException {
        RunAnalysis analysis = lines("run-state.json", RunAnalysis.class).get(0);
        List<Event> events = lines("archive.jsonl", Event.class);
        RunReport expected = Recordings.report(events);

        List<Snapshot> said = events.stream()
                .skip(analysis.running().version() + 1)
                .flatMap(event -> analysis.accept(event).stream())
                .toList();

        assertThat(said).filteredOn(Finding.class::isInstance).containsExactlyElementsOf(expected.findings());
        assertThat(said).filteredOn(RunResult.class::isInstance).containsExactly(expected.result());
    }

    private static <T> List<T> lines(String name, Class<T> type) throws UnreadableException {
        List<T> all = new ArrayList<>();
        for (String line : Recordings.resource("/format-1/" + name).lines().toList()) {
            all.add(Codec.decode(line.getBytes(UTF_8), type));
        }
        return all;
    }
}

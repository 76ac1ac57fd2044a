package dev.pgtremor.core.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.StoredShape;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.course.Remark;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.Snapshot;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredAnalysisTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<Event> EVENTS = EventfulRun.events();

    private static final int PINNED_AT_S = 164;

    private final List<String> warnings = new ArrayList<>();

    static List<Detectors.Member> detectors() {
        return Detectors.ALL;
    }

    @Test
    void theStoredFormIsThatOfItsVersion() {
        StoredShape.assertPinned("analysis", AnalysisState.VERSION, AnalysisState.class, Object.class);
    }

    @ParameterizedTest
    @MethodSource("detectors")
    void aDetectorsStoredFormIsThatOfItsVersion(Detectors.Member member) {
        Detector detector = member.create().apply((RunStart) EVENTS.get(0).data());

        if (detector instanceof Stateful<?> stateful) {
            StoredShape.assertPinned(
                    "detector-" + member.name(),
                    stateful.stateVersion(),
                    stateful.state().getClass());
        } else {
            assertThat(detector.getClass().getDeclaredFields())
                    .as("the fields of a detector that is not Stateful")
                    .allMatch(field -> Modifier.isStatic(field.getModifiers()));
        }
    }

    @Test
    void aRealStateOfVersion1FromMidEpisodeCarriesOn() throws UnreadableException {
        List<Event> events = new ArrayList<>();
        for (String line :
                Recordings.resource("/format-1/archive.jsonl").lines().toList()) {
            events.add(Codec.decode(line.getBytes(UTF_8), Event.class));
        }

        assertCarriesOn(read(Recordings.resource("/format-1/run-state.json")), events);
    }

    /** Each was written by the build of its version, in the third checkpoint's slowdown. They are never written again. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aPinnedStateOfEveryDetectorCarriesOn(int version) throws UnreadableException {
        RunAnalysis stored = read(Recordings.resource("/states/analysis-" + version + ".json"));
        RunAnalysis kept = new RunAnalysis(EVENTS.get(0));
        EVENTS.stream().limit(stored.running().version() + 1).forEach(kept::accept);

        List<Snapshot> expected = rest(kept, EVENTS);

        assertThat(rest(stored, EVENTS))
                .hasSizeGreaterThan(1)
                .usingElementComparator(
                        Comparator.comparing(said -> version < 3 ? withoutLowestTps(said) : said.toString()))
                .containsExactlyElementsOf(version < 3 ? withoutPatterns(expected) : expected);
        assertThat(warnings).isEmpty();
    }

    /** Before version 3 an open episode did not keep its lowest throughput, so that too is counted from the upgrade on. */
    private static String withoutLowestTps(Snapshot said) {
        return withoutSampleTotals(said).replaceAll("(tps from [\\d,]+ to) [\\d,]+", "$1");
    }

    /** Before version 3 the samples were not summed up, so their means are of the time since the upgrade. */
    private static String withoutSampleTotals(Snapshot said) {
        return said.toString().replaceAll("figures=\\{[^}]*}", "");
    }

    /** Before version 3 a state held no earlier episodes, so in such a run a pattern is counted from the upgrade on. */
    private static List<Snapshot> withoutPatterns(List<Snapshot> said) {
        Set<String> gathered = said.stream()
                .filter(snapshot ->
                        snapshot instanceof Finding finding && finding.partOf() != null && finding.toS() < PINNED_AT_S)
                .map(Snapshot::id)
                .collect(Collectors.toSet());
        return said.stream()
                .filter(snapshot ->
                        !gathered.contains(snapshot.id()) && !snapshot.id().contains(".recurring."))
                .map(snapshot -> snapshot instanceof Finding finding ? finding.asPartOf(null) : snapshot)
                .toList();
    }

    @Test
    void aCopyIsWhatStoringGivesAndSharesNothingThatChanges() throws UnreadableException {
        RunAnalysis kept = new RunAnalysis(EVENTS.get(0));
        RunAnalysis copy = new RunAnalysis(EVENTS.get(0));
        for (Event event : EVENTS) {
            RunAnalysis original = copy;
            AnalysisState before = original.copy().state();
            copy = event.seq() % 23 == 0 ? read(new String(Codec.encode(original), UTF_8)) : original.copy();

            assertThat(copy.accept(event)).isEqualTo(kept.accept(event));
            assertThat(copy.state()).isEqualTo(kept.state());
            assertThat(original.state()).isEqualTo(before);
        }
    }

    @Test
    void aLaterVersionIsRefusedByName() {
        assertThatThrownBy(() -> pinnedWith(state -> state.put("state_version", AnalysisState.VERSION + 1)))
                .hasMessageContaining("state version " + (AnalysisState.VERSION + 1))
                .hasMessageContaining("upgrade pgtremor");
    }

    @Test
    void aDetectorWithNoStoredStateStartsAfreshAndOneThatIsGoneIsDropped() throws Exception {
        RunAnalysis analysis = pinnedWith(state -> instance(state, "trend").put("name", "retired"));

        assertThat(rest(analysis, EVENTS))
                .filteredOn(Finding.class::isInstance)
                .extracting("kind")
                .contains(Finding.Kind.CHECKPOINT, Finding.Kind.CLIENTS_LOST);
        assertThat(analysis.state().detectors().instances())
                .extracting(Detectors.Stored::name)
                .contains("trend")
                .doesNotContain("retired");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aDetectorWhoseStateCannotBeReadIsSwitchedOffAndItsFindingIsClosed() throws Exception {
        RunAnalysis analysis = pinnedWith(
                state -> instance(state, "clients").putObject("state").put("aborted", "many"));

        assertThat(rest(analysis, EVENTS))
                .filteredOn(snapshot -> snapshot.id().equals("run.clients-lost"))
                .extracting("state")
                .containsExactly(Finding.State.CLOSED);
        assertThat(warnings).singleElement().asString().contains("the detector clients failed");
    }

    @ParameterizedTest
    @CsvSource({"3, 7, 0", "2, 70, 0", "1, 0, 1", "4, 0, 1"})
    void aDetectorMigratesItsStateOrStartsAfreshWithAWarning(int version, int count, int warned) {
        Counting counting = new Counting();
        Detectors detectors = new Detectors(List.of(new Detectors.Member("counting", null, start -> counting)));
        Detectors.Stored stored = new Detectors.Stored(
                "counting", "", version, JSON.createObjectNode().put("count", 7));

        detectors.restore(
                new Detectors.State(List.of(stored), detectors.isolation.state()),
                (RunStart) EVENTS.get(0).data(),
                JSON::convertValue);
        detectors.isolation.drainWarnings(warnings::add);

        assertThat(counting.state().count()).isEqualTo(count);
        assertThat(warnings).hasSize(warned).allMatch(warning -> warning.contains("counting starts afresh"));
    }

    @Test
    void aDetectorThatCannotGiveItsStateFailsNoCheckpoint() {
        Counting broken = new Counting() {
            @Override
            public State state() {
                throw new IllegalStateException("broken");
            }
        };
        RunAnalysis analysis =
                new RunAnalysis(EVENTS.get(0), List.of(new Detectors.Member("broken", null, start -> broken)));
        analysis.accept(EVENTS.get(0));

        analysis.copy().copy().drainWarnings(warnings::add);

        assertThat(warnings).singleElement().asString().contains("the detector broken failed");
    }

    private void assertCarriesOn(RunAnalysis stored, List<Event> events) {
        RunAnalysis kept = new RunAnalysis(events.get(0));
        events.stream().limit(stored.running().version() + 1).forEach(kept::accept);

        assertThat(rest(stored, events))
                .hasSizeGreaterThan(1)
                .usingElementComparator(Comparator.comparing(StoredAnalysisTest::withoutSampleTotals))
                .containsExactlyElementsOf(rest(kept, events));
        assertThat(warnings).isEmpty();
    }

    private List<Snapshot> rest(RunAnalysis analysis, List<Event> events) {
        List<Snapshot> said = new ArrayList<>();
        events.stream().skip(analysis.running().version() + 1).forEach(event -> said.addAll(analysis.accept(event)));
        analysis.drainWarnings(warnings::add);
        return said;
    }

    private static RunAnalysis pinnedWith(Consumer<ObjectNode> change) throws IOException, UnreadableException {
        ObjectNode state = (ObjectNode) JSON.readTree(Recordings.resource("/states/analysis-2.json"));
        change.accept(state);
        return read(state.toString());
    }

    private static ObjectNode instance(ObjectNode state, String name) {
        ArrayNode instances = (ArrayNode) state.at("/detectors/instances");
        return (ObjectNode) instances
                .valueStream()
                .filter(one -> one.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static RunAnalysis read(String json) throws UnreadableException {
        return Codec.decode(json.strip().getBytes(UTF_8), RunAnalysis.class);
    }

    /** Its version 2 counted in tens, and it cannot use version 1. */
    private static class Counting implements Detector, Stateful<Counting.State> {
        record State(int count) {}

        private State state = new State(0);

        @Override
        public List<Remark> accept(Event event, RunContext run) {
            return List.of();
        }

        @Override
        public State state() {
            return state;
        }

        @Override
        public void restore(State state) {
            this.state = state;
        }

        @Override
        public int stateVersion() {
            return 3;
        }

        @Override
        public boolean migrate(int version, ObjectNode json) {
            json.put("count", 10 * json.get("count").asInt());
            return version == 2;
        }
    }
}

package dev.pgtremor.producers.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.producers.archive.FileStamp;
import dev.pgtremor.producers.archive.RunVisitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cache, as the readers of a home meet it. */
class CachedRunsTest {
    private static final Path RECORDINGS = Path.of("../core/src/test/resources/recordings");

    private final ArchiveStore store;

    CachedRunsTest(@TempDir Path home) throws IOException {
        store = new ArchiveStore(home);
        Files.createDirectories(store.folder());
    }

    @Test
    void realArchivesComeFromTheCacheAsTheyDoFromTheirEvents() throws IOException {
        for (String name : List.of(
                "archives/rated-a.jsonl.gz",
                "archives/paired-hashing/20261230-005700-004398.jsonl.gz",
                "causes/tpcb.jsonl.gz")) {
            Files.copy(
                    RECORDINGS.resolve(name),
                    store.folder().resolve(Path.of(name).getFileName()));
        }
        Files.writeString(write("torn"), "{\"v\":1,\"run", StandardOpenOption.APPEND);
        fillTheCache();
        PastRuns plain = reader(0).showing(RunVisitor.ofEach(event -> {})).addArchive();

        PastRuns cached = reader(0).addArchive();

        assertThat(cached.reports()).hasSize(4).isEqualTo(plain.reports());
        assertThat(cached.warnings()).hasSize(1).isEqualTo(plain.warnings());
    }

    @Test
    void aSkippedStartAndAnExclusionCountAlthoughTheRunIsCached() throws IOException {
        Path archive = write("one");
        fillTheCache();

        assertThat(reader(1).add("one").counting()).extracting(RunResult::tps).containsExactly(300.0);
        assertThat(reader(0).add("one").counting()).extracting(RunResult::tps).containsExactly(200.0);
        store.exclusions().record(ArchiveReader.startOf(archive), true, 1);
        assertThat(reader(0).add("one").counting()).isEmpty();
    }

    @Test
    void aRunThatIsStillGoingIsNotCached() {
        try (ArchiveWriter writer = store.create("live", warning -> {})) {
            writer.append(events("live").get(0));
            while (!FileStamp.of(writer.file()).orElseThrow().settledAt(Instant.now())) {
                Thread.onSpinWait();
            }
            assertThat(statuses()).containsExactly(RunStatus.RUNNING);
        }

        assertThat(statuses()).containsExactly(RunStatus.INCOMPLETE);
    }

    @Test
    void aFilterFindsTheSecondRunOfJoinedArchives() throws IOException {
        Labels other = new Labels("other", "v", null, false, Parameters.NONE);
        Files.write(write("one"), lines(Recordings.events("two", other, List.of())), StandardOpenOption.APPEND);
        fillTheCache();

        assertThat(reader(0)
                        .only(new RunFilter("other", null, Set.of(), null))
                        .addArchive()
                        .reports())
                .extracting(report -> report.result().id())
                .containsExactly("two");
    }

    @Test
    void aWatchTellsOfRunsAsTheyComeEndAndGo() throws IOException {
        Path one = write("one");
        Path two = write("two");
        fillTheCache();
        HomeWatch watch = new HomeWatch(store);
        try (ArchiveWriter writer = store.create("live", warning -> {})) {
            writer.append(events("live").get(0));
            assertThat(poll(watch)).containsExactly("two", "one");
            assertThat(poll(watch)).isEmpty();
        }
        assertThat(poll(watch)).containsExactly("live");

        Files.delete(one);
        Files.move(two, two.resolveSibling("renamed.jsonl"));

        assertThat(poll(watch)).contains("gone: one").doesNotContain("gone: two");
    }

    private static List<String> poll(HomeWatch watch) {
        List<String> told = new ArrayList<>();
        watch.poll(report -> told.add(report.result().id()), run -> told.add("gone: " + run));
        return told;
    }

    /** An archive is kept only once its time of change lies a moment back. */
    private void fillTheCache() {
        Instant deadline = Instant.now().plusSeconds(30);
        while (store.archives().stream()
                .anyMatch(file -> store.results().find(file).isEmpty())) {
            assertThat(Instant.now())
                    .as("the time until every archive is cached")
                    .isBefore(deadline);
            reader(0).addArchive();
        }
    }

    private List<RunStatus> statuses() {
        return reader(0).addArchive().reports().stream()
                .map(report -> report.result().status())
                .toList();
    }

    private PastRuns reader(double skipS) {
        return new PastRuns(store, new ImportOptions(Labels.NONE, 75, 0), TableOptions.USUAL, skipS);
    }

    private Path write(String run) throws IOException {
        return Files.write(store.folder().resolve(run + ".jsonl"), lines(events(run)));
    }

    private static List<Event> events(String run) {
        return Recordings.events(
                run, Labels.NONE, List.of(Interval.of(0, 1, 100, 1.0, 0.1), Interval.of(1, 2, 300, 1.0, 0.1)));
    }

    private static List<String> lines(List<Event> events) {
        return events.stream()
                .map(event -> new String(Codec.encode(event), UTF_8))
                .toList();
    }
}

package dev.pgtremor.producers.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KilledRunsTest {
    private static final String LOG = Recordings.text("faults/select-faults.log");

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(ints = {1, 30, 76})
    void aTornArchiveAndATornSpoolGiveTheEventsOfAnUndisturbedRun(int archived) throws IOException {
        ArchiveStore store = new ArchiveStore(home);
        List<Event> whole = Recordings.events(
                "run",
                Labels.NONE,
                Recordings.parse(LOG).get(0).stream()
                        .filter(data -> !(data instanceof ToolLine))
                        .toList());
        try (ArchiveWriter writer = store.create("run", warning -> {})) {
            whole.stream().limit(archived).forEach(writer::append);
        }
        Path archive =
                Files.writeString(store.find("run").orElseThrow(), "{\"v\":1,\"run\":\"ru", StandardOpenOption.APPEND);
        Path file = Files.writeString(
                store.writers().resolve("a.spool"), "\n1 progress: 99.0 s, 1.0 tps, lat 1.000 ms stddev 1");
        LOG.lines().forEach(new Spool(file, Secrets.NONE)::addFigures);
        new Handover("a.spool", ProcessHandle.current().pid(), 0, 0, 1.0).write(store.handover("run"));
        assertThat(store.beingWritten(archive)).isTrue();

        KilledRuns.complete(store, note -> {});

        List<Event> completed = new ArrayList<>();
        ArchiveReader.forEach(archive, completed::add);
        assertThat(completed)
                .extracting(Event::seq)
                .isEqualTo(whole.stream().map(Event::seq).toList());
        assertThat(completed.subList(0, whole.size() - 1))
                .extracting(Event::data)
                .isEqualTo(
                        whole.stream().limit(whole.size() - 1).map(Event::data).toList());
        assertThat(store.beingWritten(archive)).isFalse();
    }

    @Test
    void linesThatCannotBeWrittenWaitUntilTheyCan() throws IOException {
        Path file = home.resolve("spool");
        Spool spool = new Spool(file, Secrets.NONE);
        spool.add("progress: 1", true);
        assertThat(spool.flush()).isFalse();

        Files.createFile(file);
        spool.add("progress: 2", false);

        List<Spool.Entry> entries = new ArrayList<>();
        Spool.read(file, entries::add);
        assertThat(entries)
                .extracting(Spool.Entry::text, Spool.Entry::finished)
                .containsExactly(tuple("progress: 1", true), tuple("progress: 2", false));
    }
}

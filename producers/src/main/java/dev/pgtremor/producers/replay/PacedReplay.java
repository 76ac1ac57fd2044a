package dev.pgtremor.producers.replay;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Heartbeat;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.producers.publishing.LivePublisher;
import dev.pgtremor.transport.Background;
import dev.pgtremor.transport.KafkaSettings;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Plays an archive as a new run that happens now, so that the live dashboards move. It enters no series. */
public final class PacedReplay {
    /** Slowed down, a run could otherwise fall silent for so long that it is given up. */
    private static final long HEARTBEAT_MS = 10_000;

    private final ArchiveStore store;
    private final LivePublisher publisher;
    private final Clock clock;
    private final Consumer<String> notes;

    public PacedReplay(ArchiveStore store, KafkaSettings kafka, boolean quiet, Clock clock, Consumer<String> notes) {
        this.store = store;
        this.clock = clock;
        this.notes = notes;
        publisher = new LivePublisher(store, () -> Optional.of(kafka), quiet, notes);
    }

    /** Blocks for the length of the run, over the speed. Tells the new run's id first, and then of each event. */
    public Importer.Imported play(
            Importer.Imported original, double speed, Consumer<String> begun, Runnable eachEvent) {
        Event first = ArchiveReader.startOf(original.archive());
        RunStart start = (RunStart) first.data();
        long startMs = clock.millis();
        String run = ArchiveStore.newRunId(startMs);
        store.markOldNews(run);
        try (ArchiveWriter archive = store.create(run, notes)) {
            CompletableFuture<Void> published = publisher.publish(archive, run).toFuture();
            Player player = new Player(archive, first, run);
            player.emit(
                    startMs,
                    first.source(),
                    new RunStart(
                            start.tool(),
                            start.labels(),
                            start.parameters(),
                            start.command(),
                            start.pauseFloorMs(),
                            start.samplePeriodMs(),
                            new RunStart.Origin(false, speed)));
            begun.accept(run);
            ArchiveReader.forEach(original.archive(), event -> {
                if (!(event.data() instanceof RunStart)) {
                    player.emitAt(startMs + Math.round((event.timeMs() - first.timeMs()) / speed), event);
                }
                eachEvent.run();
            });
            archive.finish();
            published.join();
            return new Importer.Imported(
                    run, archive.file(), player.seq, startMs, Math.max(clock.millis(), player.intervalMs));
        }
    }

    private final class Player {
        private final ArchiveWriter archive;
        private final Event first;
        private final String run;
        private final Map<String, Long> lastMs = new HashMap<>();
        private long seq;
        private long intervalMs;

        Player(ArchiveWriter archive, Event first, String run) {
            this.archive = archive;
            this.first = first;
            this.run = run;
        }

        void emitAt(long dueMs, Event event) {
            for (long waitMs = dueMs - clock.millis(); waitMs > 0; waitMs = dueMs - clock.millis()) {
                if (!Background.sleep(Duration.ofMillis(Math.min(waitMs, HEARTBEAT_MS)))) {
                    throw new CancellationException("the replay was interrupted");
                }
                if (waitMs > HEARTBEAT_MS) {
                    emit(clock.millis(), Event.CLIENT, new Heartbeat());
                }
            }
            // Sped up, two points of one kind could fall into one millisecond, and InfluxDB would keep only one.
            long timeMs = lastMs.merge(
                    event.source() + event.data().getClass(), dueMs, (before, due) -> Math.max(before + 1, due));
            intervalMs = Math.max(intervalMs, timeMs);
            emit(timeMs, event.source(), event.data());
        }

        void emit(long timeMs, String source, Payload data) {
            archive.append(new Event(run, seq++, timeMs, source, first.experiment(), first.variant(), data));
        }
    }
}

package dev.pgtremor.producers.live;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.runs.Numbering;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.producers.publishing.Outlet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One run's writer: it numbers each event, appends it to the archive, and analyses it. */
final class LiveRun {

    private final String id;
    private final Event first;
    private final Numbering numbering;
    private final ArchiveWriter archive;
    private final RunFollower analysis;
    private final boolean sampled;
    private final Recorder.Observer observer;
    private final Consumer<Event> sampling;

    LiveRun(
            RunStart start,
            long nowMs,
            ArchiveStore store,
            Recorder.Observer observer,
            Consumer<Event> sampling,
            Consumer<String> warnings) {
        this.sampling = sampling;
        this.observer = observer;
        sampled = start.samplePeriodMs() != null;
        id = ArchiveStore.newRunId(nowMs);
        numbering = new Numbering(id, start.labels());
        archive = store.create(id, warnings);
        first = numbering.next(nowMs, Event.CLIENT, start);
        archive.append(first);
        analysis = new RunFollower(first, warnings);
        observer.event(first);
    }

    String id() {
        return id;
    }

    Event first() {
        return first;
    }

    /** Adds the events of a run that this one replaces. The observers have seen them already. */
    void takeOver(LiveRun earlier) {
        ArchiveReader.forEach(earlier.archive.file(), old -> {
            if (old.seq() > 0) {
                Event event = numbering.next(old.timeMs(), old.source(), old.data());
                archive.append(event);
                analysis.accept(event);
            }
        });
    }

    Mono<Void> publishTo(Outlet outlet) {
        return sampled ? outlet.publishSampled(archive, id) : outlet.publish(archive, id);
    }

    @Nullable
    Long zeroMs() {
        return numbering.zeroMs();
    }

    ArchiveWriter archive() {
        return archive;
    }

    void add(long nowMs, String source, Payload data) {
        Event event = numbering.next(nowMs, source, data);
        archive.append(event);
        observer.event(event);
        sampling.accept(event);
        analysis.accept(event).forEach(observer::finding);
    }

    RunReport end(long nowMs, RunEnd end) {
        observer.lastWords(end).forEach(line -> add(nowMs, Event.CLIENT, line));
        add(nowMs, Event.CLIENT, end);
        archive.finish();
        return analysis.finish();
    }
}

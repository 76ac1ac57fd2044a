package dev.pgtremor.cli.pipeline;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.dashboards.RunArchive;
import dev.pgtremor.producers.archive.Annotations;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.inputs.HomeWatch;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.scheduler.Schedulers;

/** The archives of a home, as the page reads them. */
public final class HomeRuns implements RunArchive {
    private static final Logger LOG = LoggerFactory.getLogger(HomeRuns.class);

    private final ArchiveStore store;
    private final HomeWatch watch;
    private final Set<String> listed = ConcurrentHashMap.newKeySet();
    private @Nullable Annotations annotations;
    private boolean polled;

    public HomeRuns(ArchiveStore store) {
        this.store = store;
        watch = new HomeWatch(store);
    }

    @Override
    public void poll(Listener listener) {
        annotations = null;
        if (!polled) {
            // Later notes and exclusions come through the topics.
            polled = true;
            handOn(store.notes()::all, listener);
            handOn(store.exclusions()::all, listener);
        }
        watch.poll(
                report -> {
                    listed.add(report.result().id());
                    listener.stored(report, annotations().file(report.result().id()));
                },
                run -> {
                    listed.remove(run);
                    listener.removed(run);
                });
    }

    @Override
    public Optional<Flux<Event>> eventsOf(String run) {
        Optional<Path> named = store.find(run);
        if (named.isPresent() ? store.beingWritten(named.get()) : !listed.contains(run)) {
            return Optional.empty();
        }
        return Optional.of(Flux.<Event>create(
                        sink -> read(run, named.map(List::of).orElseGet(this::renamedFirst), sink))
                .subscribeOn(Schedulers.boundedElastic(), false));
    }

    /** Lists the folders once a poll, and only in one that finds a run. */
    private Annotations annotations() {
        if (annotations == null) {
            annotations = store.annotations(warning -> LOG.warn("{}", warning));
        }
        return annotations;
    }

    /** A damaged note or exclusion must not hide the runs. */
    private static void handOn(Supplier<List<? extends Snapshot>> snapshots, Listener listener) {
        try {
            snapshots.get().forEach(listener::accept);
        } catch (Failure e) {
            LOG.warn("the page lacks some notes or exclusions: {}", e.getMessage());
        }
    }

    /** Where to look for a run whose archive was renamed, or joined to another. */
    private List<Path> renamedFirst() {
        return store.archives().stream()
                .sorted(Comparator.comparing(file -> listed.contains(ArchiveStore.nameOf(file))))
                .toList();
    }

    private static void read(String run, List<Path> candidates, FluxSink<Event> sink) {
        AtomicBoolean found = new AtomicBoolean();
        for (int i = 0; i < candidates.size() && !found.get() && !sink.isCancelled(); i++) {
            try {
                ArchiveReader.forEach(candidates.get(i), event -> {
                    if (event.run().equals(run)) {
                        found.set(true);
                        sink.next(event);
                    }
                });
            } catch (Failure e) {
                LOG.warn("{}", e.getMessage());
            }
        }
        sink.complete();
    }
}

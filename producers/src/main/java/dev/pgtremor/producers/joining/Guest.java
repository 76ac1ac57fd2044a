package dev.pgtremor.producers.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.producers.publishing.ArchiveRecords;
import dev.pgtremor.producers.publishing.Outlet;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The client's side of {@code run --join}: it sends its events to the process that writes the run. Its own archive is the
 * buffer, and stays in case that process never gets them.
 */
public final class Guest implements Outlet {
    private static final Duration JOIN_REQUEST_PERIOD = Duration.ofMillis(200);

    private final Inbox inbox;
    private final String id;
    private final String writer;
    private final Clock clock;
    private final Consumer<String> notes;
    private final AtomicBoolean told = new AtomicBoolean();
    private volatile String kept = "";

    private Guest(Inbox inbox, String id, String writer, Clock clock, Consumer<String> notes) {
        this.inbox = inbox;
        this.id = id;
        this.writer = writer;
        this.clock = clock;
        this.notes = notes;
    }

    /** Waits until a run of the inbox's name lets this process in. The clock must be the one that it then records by. */
    public static Guest join(Inbox inbox, Duration patience, Clock clock, Consumer<String> notes) {
        String id = ArchiveStore.newRunId(clock.millis());
        Mono<Void> requesting = inbox.send(Flux.interval(Duration.ZERO, JOIN_REQUEST_PERIOD)
                        .onBackpressureDrop()
                        .map(tick -> new Letter(Letter.Kind.KNOCK, id, null, clock.millis(), null)))
                .retryWhen(Inbox.RETRY);
        Letter welcome = inbox.letters()
                .filter(letter -> letter.kind() == Letter.Kind.WELCOME && id.equals(letter.to()))
                .mergeWith(requesting.then(Mono.empty()))
                .next()
                .timeout(
                        patience,
                        Mono.error(Failure.unreachable("no run named " + Figures.printable(inbox.name())
                                + " answered within " + patience.toSeconds()
                                + " s; start it with 'pgtremor run --name', on the same pipeline")))
                .blockOptional()
                .orElseThrow();
        return new Guest(inbox, id, welcome.from(), clock, notes);
    }

    @Override
    public Mono<Void> publish(ArchiveWriter archive, String run) {
        kept = archive.file().toString();
        // Each try starts from the first event, and the writer takes only the next one.
        return inbox.send(ArchiveRecords.of(archive::follow, run, 0)
                        .concatMap(record -> Mono.fromCallable(() -> Codec.decode(record.value(), Event.class)), 0)
                        .map(event -> new Letter(Letter.Kind.EVENT, id, writer, clock.millis(), event)))
                .doOnError(error -> fellBehind("Kafka failed (" + Failure.reason(error) + ")"))
                .retryWhen(Inbox.RETRY)
                .onErrorComplete();
    }

    @Override
    public boolean hasPipeline() {
        return true;
    }

    @Override
    public void fellBehind(String reason) {
        if (!told.getAndSet(true)) {
            notes.accept(reason + "; if the run ends without this client's lines, they are still in " + kept);
        }
    }
}

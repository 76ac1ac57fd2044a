package dev.pgtremor.infra;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.dashboards.PageServer;
import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.publisher.Flux;

/** The topics as the page's two kinds of stream. */
public final class PageFeed {
    private PageFeed() {}

    /** Starts the page on what the topics hold, and all that comes. */
    public static PageServer serve(KafkaSettings kafka, PortChoice port) throws IOException {
        Function<Consumer<String>, Flux<Snapshot>> snapshots =
                deleted -> Receiver.since(kafka, List.of(Topic.RUNS, Topic.FINDINGS), 0)
                        .concatMap(record -> {
                            Order.deletionIn(record).ifPresent(deleted);
                            return Receiver.decoded(Flux.just(record), Snapshot.class);
                        })
                        .retryWhen(Backoff.forever("read for the page"));
        return new PageServer(
                port.choose(),
                snapshots,
                run -> Receiver.decoded(Receiver.ofKey(kafka, Topic.TELEMETRY, run), Event.class));
    }
}

package dev.pgtremor.producers.publishing;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.producers.text.Lines;
import dev.pgtremor.producers.text.SavedText;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Position;
import dev.pgtremor.transport.Receiver;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An archive's lines as telemetry records. They go as they are: a damaged one is for the spike job to reject. */
public final class ArchiveRecords {
    private ArchiveRecords() {}

    /** Reads as far as there is demand, and blocks while it reads. */
    public static Flux<ProducerRecord<byte[], byte[]>> of(Callable<InputStream> archive, String run, long epoch) {
        return Flux.using(
                () -> new Lines(archive.call()),
                lines -> Flux.<byte[]>generate(sink -> {
                            try {
                                byte[] line = lines.nextTextEncoded();
                                if (line == null || (lines.unfinished() && !whole(line))) {
                                    sink.complete();
                                } else {
                                    sink.next(line);
                                }
                            } catch (InterruptedIOException cancelled) {
                                sink.complete();
                            } catch (IOException e) {
                                sink.error(e);
                            }
                        })
                        .index((seq, line) -> new Position(run, seq, epoch).carrying(line)));
    }

    /** Those of an archive that will not grow. If it has no end, an order follows, so that the job need not wait for one. */
    public static Flux<ProducerRecord<byte[], byte[]>> finished(Path archive, String run, long epoch) {
        return Flux.defer(() -> {
            AtomicReference<ProducerRecord<byte[], byte[]>> last = new AtomicReference<>();
            return of(() -> SavedText.open(archive), run, epoch)
                    .doOnNext(last::set)
                    .concatWith(Mono.fromSupplier(last::get).mapNotNull(ArchiveRecords::abandoningAfter));
        });
    }

    private static @Nullable ProducerRecord<byte[], byte[]> abandoningAfter(ProducerRecord<byte[], byte[]> last) {
        Position position = requireNonNull(Position.in(last.headers()));
        Optional<Event> event = Receiver.read(last.value(), Event.class);
        return event.filter(one -> one.data() instanceof RunEnd).isPresent()
                ? null
                : new Order(
                                Order.Kind.ABANDON,
                                position.run(),
                                event.map(Event::experiment).orElse(""))
                        .at(position.seq() + 1, position.epoch());
    }

    private static boolean whole(byte[] line) {
        return Receiver.read(line, Event.class).isPresent();
    }
}

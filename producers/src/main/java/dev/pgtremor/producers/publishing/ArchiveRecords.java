package dev.pgtremor.producers.publishing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.producers.text.Lines;
import dev.pgtremor.transport.Position;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.producer.ProducerRecord;
import reactor.core.publisher.Flux;

/** An archive's lines as telemetry records. They go as they are: a damaged one is for the spike job to reject. */
public final class ArchiveRecords {
    private ArchiveRecords() {}

    /** Reads as far as there is demand, and blocks while it reads. */
    public static Flux<ProducerRecord<byte[], byte[]>> of(Callable<InputStream> archive, String run, long epoch) {
        return Flux.using(
                () -> new Lines(archive.call()),
                lines -> Flux.<byte[]>generate(sink -> {
                            try {
                                String line = lines.peekText() == null ? null : lines.next();
                                if (line == null || (lines.unfinished() && !whole(line))) {
                                    sink.complete();
                                } else {
                                    sink.next(line.getBytes(UTF_8));
                                }
                            } catch (InterruptedIOException cancelled) {
                                sink.complete();
                            } catch (IOException e) {
                                sink.error(e);
                            }
                        })
                        .index((seq, line) -> new Position(run, seq, epoch).carrying(line)));
    }

    private static boolean whole(String line) {
        try {
            Codec.decode(line.getBytes(UTF_8), Event.class);
            return true;
        } catch (UnreadableException cutOff) {
            return false;
        }
    }
}

package dev.pgtremor.producers.replay;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.publishing.Backlog;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Quiet;
import dev.pgtremor.transport.Sender;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import reactor.core.publisher.Flux;

/** Fills InfluxDB again from a home's archives, and alerts no one of what was published before. */
public final class Rebuild {
    private final ArchiveStore store;
    private final KafkaSettings kafka;
    private final List<Importer.Imported> runs = new ArrayList<>();
    private final Set<String> experiments = new TreeSet<>();

    /** Looks the archives over. One that is damaged or still being written is a warning, and is left out. */
    public Rebuild(ArchiveStore store, KafkaSettings kafka, Consumer<Warning> warnings) {
        this.store = store;
        this.kafka = kafka;
        for (Path archive : store.archives()) {
            try {
                if (store.beingWritten(archive)) {
                    warnings.accept(new Warning(archive.toString(), null, "this run is still going; replay it later"));
                    continue;
                }
                Event start = ArchiveReader.startOf(archive);
                runs.add(Importer.measure(start.run(), archive));
                experiments.add(start.experiment());
            } catch (Failure e) {
                warnings.accept(new Warning(archive.toString(), null, "passed over: " + e.getMessage()));
            }
        }
        runs.sort(Comparator.comparingLong(Importer.Imported::fromMs));
    }

    public List<Importer.Imported> runs() {
        return List.copyOf(runs);
    }

    /** Blocks until all is stored, and tells the count of events as it grows. */
    public void fill(long epoch, LongConsumer progress) {
        // What has never been published still owes its alerts.
        Backlog.open(store, kafka).sendAll();
        Replay replay = new Replay(store, kafka, true);
        Stream<ProducerRecord<byte[], byte[]>> annotations = Stream.concat(
                        store.exclusions().all().stream().map(Backlog::carrying),
                        store.notes().all().stream().map(Backlog::carrying))
                .map(record -> Quiet.mark(record, true));
        // A job that knows these runs finds nothing changed, and would say nothing of their series and verdicts.
        Stream<ProducerRecord<byte[], byte[]>> retelling =
                experiments.stream().map(name -> new Order(Order.Kind.RETELL, name, name).toExperiment());
        Sender.send(kafka, Flux.fromStream(Stream.concat(annotations, retelling)))
                .onErrorMap(
                        KafkaException.class,
                        error -> Failure.unreachable("Kafka did not take it (" + Failure.reason(error) + ")", error))
                .blockLast();
        replay.publish(runs, epoch, progress);
        replay.awaitStored();
    }
}

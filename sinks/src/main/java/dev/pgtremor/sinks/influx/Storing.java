package dev.pgtremor.sinks.influx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Topic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Makes the changes that batches of records call for, each partition's in its order. Batches come one at a time. */
final class Storing {
    /** For fewer records, several requests cost more than they save. */
    private static final int FEWEST_TO_SPLIT = 1000;

    /** Connections for events. Each takes one core of the server's. */
    private static final int LANES = 4;

    private final Changes changes;
    private final ConclusionTimes conclusionTimes;

    Storing(Influx influx) {
        changes = new Changes(influx);
        conclusionTimes = new ConclusionTimes(influx, changes);
    }

    /** Keeps trying until the batch is stored, and emits what never can be. */
    Mono<List<Rejection>> store(List<ConsumerRecord<byte[], byte[]>> batch) {
        return Flux.fromIterable(lanes(batch))
                .flatMap(this::storeInOrder)
                .<List<Rejection>>collect(ArrayList::new, List::addAll);
    }

    /** The snapshots stay together. So does a batch with an order, so that nothing is written while points are deleted. */
    private static Collection<List<ConsumerRecord<byte[], byte[]>>> lanes(List<ConsumerRecord<byte[], byte[]>> batch) {
        if (batch.size() < FEWEST_TO_SPLIT || batch.stream().anyMatch(Storing::isOrder)) {
            return batch.isEmpty() ? List.of() : List.of(batch);
        }
        return batch.stream()
                .collect(Collectors.groupingBy(
                        record -> from(Topic.TELEMETRY, record) ? record.partition() % LANES : -1))
                .values();
    }

    private Mono<List<Rejection>> storeInOrder(List<ConsumerRecord<byte[], byte[]>> batch) {
        return Mono.fromCallable(() -> attempt(batch))
                .subscribeOn(Schedulers.boundedElastic())
                .retryWhen(Backoff.retrying("write to InfluxDB", error -> true, HttpError::retryAfterOf));
    }

    private List<Rejection> attempt(List<ConsumerRecord<byte[], byte[]>> batch) {
        List<Rejection> refused = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        Map<String, Conclusion> concluded = new LinkedHashMap<>();
        for (ConsumerRecord<byte[], byte[]> record : batch) {
            if (!isOrder(record)) {
                convert(record, lines, concluded).ifPresent(refused::add);
                continue;
            }
            Optional<String> deleted = Order.deletionIn(record);
            if (deleted.isPresent()) {
                refused.addAll(flush(lines, concluded));
                refused.addAll(
                        changes.delete(measurementsOf(record), "\"run\" = " + LineProtocol.literal(deleted.get())));
            }
        }
        refused.addAll(flush(lines, concluded));
        return refused;
    }

    /** Writes the lines and the latest version of each conclusion across runs, and empties both collections. */
    private List<Rejection> flush(List<String> lines, Map<String, Conclusion> concluded) {
        if (!concluded.isEmpty()) {
            conclusionTimes
                    .prepare(concluded.values())
                    .forEach((id, timeMs) -> lines.addAll(Schema.points(requireNonNull(concluded.get(id)), timeMs)));
        }
        List<Rejection> refused = changes.write(lines);
        lines.clear();
        concluded.clear();
        return refused;
    }

    private static Optional<Rejection> convert(
            ConsumerRecord<byte[], byte[]> record, List<String> lines, Map<String, Conclusion> concluded) {
        byte[] value = requireNonNullElse(record.value(), new byte[0]);
        String reason;
        try {
            if (from(Topic.TELEMETRY, record)) {
                lines.addAll(Schema.points(Codec.decode(value, Event.class)));
                return Optional.empty();
            }
            Snapshot snapshot = Codec.decode(value, Snapshot.class);
            // This also rejects a conclusion that makes no points, before its earlier ones are deleted.
            List<String> points = Schema.points(snapshot);
            if (snapshot instanceof Conclusion conclusion && ConclusionTimes.isAcrossRuns(conclusion)) {
                concluded.put(conclusion.id(), conclusion);
            } else {
                lines.addAll(points);
            }
            return Optional.empty();
        } catch (UnreadableException e) {
            if (!from(Topic.FINDINGS, record)) {
                // The other two topics have a job that rejects this record already.
                return Optional.empty();
            }
            reason = e.reason();
        } catch (RuntimeException e) {
            reason = "it makes no point: " + Failure.reason(e);
        }
        return Optional.of(new Rejection(Rejection.originOf(record), reason, new String(value, UTF_8)));
    }

    /** Only what the order's own topic brought: the others may be ahead, and hold a later replay of the run. */
    private static List<String> measurementsOf(ConsumerRecord<?, ?> order) {
        return from(Topic.TELEMETRY, order) ? Schema.OF_EVENTS : List.of(from(Topic.RUNS, order) ? "runs" : "findings");
    }

    /** Looking at the headers takes longer than making the point. */
    private static boolean isOrder(ConsumerRecord<byte[], byte[]> record) {
        return (record.value() == null || !Codec.beginsAsEvent(record.value())) && Order.in(record);
    }

    private static boolean from(Topic topic, ConsumerRecord<?, ?> record) {
        return record.topic().equals(topic.topicName());
    }
}

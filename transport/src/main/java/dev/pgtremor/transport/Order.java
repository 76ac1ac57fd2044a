package dev.pgtremor.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A control record: an instruction to a job or a sink, which has nothing to do with sorting. It travels in a topic under
 * the header {@code order}, and so takes effect after the records before it.
 *
 * @param subject the run's id; for {@link Kind#RETELL}, the experiment
 */
public record Order(Kind kind, String subject, String experiment) {
    private static final String HEADER = "order";

    public enum Kind {
        /** The run's writer is gone, and its archive ends here. */
        @JsonProperty("abandon")
        ABANDON,
        /** Each job passes it on behind its own records about the run, and the sink removes what each topic brought. */
        @JsonProperty("delete")
        DELETE,
        /** The fluctuation job is to say all of its conclusions again. */
        @JsonProperty("retell")
        RETELL
    }

    public Order {
        requireNonNull(kind, "kind is missing");
        requireNonNull(subject, "subject is missing");
        requireNonNull(experiment, "experiment is missing");
    }

    public static boolean in(ConsumerRecord<?, ?> record) {
        return record.headers().lastHeader(HEADER) != null;
    }

    /** The run that a record orders to be deleted, if it does. */
    public static Optional<String> deletionIn(ConsumerRecord<byte[], byte[]> record) {
        return Optional.of(record)
                .filter(Order::in)
                .flatMap(marked -> Receiver.read(marked.value(), Order.class))
                .filter(order -> order.kind == Kind.DELETE && Event.isRunId(order.subject))
                .map(Order::subject);
    }

    public static ProducerRecord<byte[], byte[]> mark(ProducerRecord<byte[], byte[]> record, boolean order) {
        if (order) {
            record.headers().add(HEADER, "1".getBytes(UTF_8));
        }
        return record;
    }

    /** As a record for the spike job, in the place of the run's next event. */
    public ProducerRecord<byte[], byte[]> at(long seq, long epoch) {
        return mark(new Position(subject, seq, epoch).carrying(Codec.encode(this)), true);
    }

    /** As a record for the fluctuation job. */
    public ProducerRecord<byte[], byte[]> toExperiment() {
        return mark(new ProducerRecord<>(Topic.RUNS.topicName(), experiment.getBytes(UTF_8), Codec.encode(this)), true);
    }
}

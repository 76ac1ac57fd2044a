package dev.pgtremor.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The mark on a record, and on all that follows from it, that no one is to be alerted: a replay is old news. */
public final class Quiet {
    private static final String HEADER = "quiet";

    private Quiet() {}

    public static boolean in(ConsumerRecord<?, ?> record) {
        return record.headers().lastHeader(HEADER) != null;
    }

    public static ProducerRecord<byte[], byte[]> mark(ProducerRecord<byte[], byte[]> record, boolean quiet) {
        if (quiet) {
            record.headers().add(HEADER, "1".getBytes(UTF_8));
        }
        return record;
    }
}

package dev.pgtremor.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.events.Event;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A telemetry record's place in its run. It travels in headers, so a record whose value cannot be read leaves no gap.
 *
 * @param epoch 0 for a live run; a higher one makes the jobs start the run afresh
 */
public record Position(String run, long seq, long epoch) {
    private static final String RUN = "run";
    private static final String SEQ = "seq";
    private static final String EPOCH = "epoch";

    /** Returns null where the headers are missing or garbled. */
    public static @Nullable Position in(Headers headers) {
        String run = "";
        long seq = -1;
        long epoch = 0;
        for (Header header : headers.toArray()) {
            byte[] value = header.value() == null ? new byte[0] : header.value();
            switch (header.key()) {
                case RUN -> run = new String(value, ISO_8859_1);
                case SEQ -> seq = count(value);
                case EPOCH -> epoch = value.length == 0 ? 0 : count(value);
                default -> {}
            }
        }
        return Event.isRunId(run) && seq >= 0 && epoch >= 0 ? new Position(run, seq, epoch) : null;
    }

    public ProducerRecord<byte[], byte[]> carrying(byte[] event) {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(Topic.TELEMETRY.topicName(), run.getBytes(UTF_8), event);
        record.headers()
                .add(RUN, record.key())
                .add(SEQ, Long.toString(seq).getBytes(UTF_8))
                .add(EPOCH, Long.toString(epoch).getBytes(UTF_8));
        return record;
    }

    /** Negative if it is none. */
    private static long count(byte[] text) {
        try {
            return Long.parseLong(new String(text, ISO_8859_1));
        } catch (NumberFormatException garbled) {
            return -1;
        }
    }
}

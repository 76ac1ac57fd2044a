package dev.pgtremor.transport;

import dev.pgtremor.core.Failure;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Turns a Kafka client's exceptions into messages that say what to do, and that quote no secret. */
final class KafkaErrors {
    private KafkaErrors() {}

    static Failure of(KafkaSettings kafka, Exception error) {
        String lead = "Kafka at " + kafka.bootstrapServers() + " cannot be used (";
        String reason = Failure.reason(error);
        if (reason.contains("JAAS") || reason.contains("control flag")) {
            // The parser quotes the word at which it stopped, so the cause stays behind too.
            return Failure.badInput(lead + "sasl.jaas.config is missing or cannot be parsed); correct it, or set"
                    + " PGTREMOR_KAFKA_USER and PGTREMOR_KAFKA_PASSWORD in its place");
        }
        return Failure.unreachable(lead + reason + ")" + advice(kafka, error), error);
    }

    private static String advice(KafkaSettings kafka, Exception error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SslAuthenticationException) {
                return "; check the ssl properties in the file that PGTREMOR_KAFKA_PROPERTIES names";
            } else if (cause instanceof AuthenticationException) {
                return "; check PGTREMOR_KAFKA_USER and PGTREMOR_KAFKA_PASSWORD, or the sasl properties";
            } else if (cause instanceof AuthorizationException) {
                return "; this user needs rights on the topics and groups whose names begin with 'pgtremor.'";
            } else if (cause instanceof UnknownTopicOrPartitionException) {
                return "; 'pgtremor serve jobs' makes the topics, as 'pgtremor up' does for the local stack";
            } else if (cause instanceof TimeoutException) {
                return "; it is down or out of reach"
                        + (kafka.properties().isEmpty() ? ", or demands a login" : ", or security.protocol is wrong");
            }
        }
        return "";
    }
}

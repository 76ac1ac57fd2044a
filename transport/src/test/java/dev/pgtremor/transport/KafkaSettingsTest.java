package dev.pgtremor.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Failure;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KafkaSettingsTest {
    @Test
    void aProducersSecondRequestCannotOvertakeItsFirstWhateverTheUserSets() {
        KafkaSettings kafka = new KafkaSettings("127.0.0.1:1", Map.of("max.in.flight.requests.per.connection", "5"));

        assertThat(kafka.producer()).containsEntry("max.in.flight.requests.per.connection", "1");
    }

    @Test
    void theUsersPropertiesCannotWeakenTheGuarantees() {
        KafkaSettings kafka =
                new KafkaSettings("127.0.0.1:1", Map.of("acks", "0", "enable.auto.commit", "true", "linger.ms", "50"));

        assertThat(kafka.producer()).containsEntry("acks", "all").containsEntry("linger.ms", "50");
        assertThat(kafka.consumer()).containsEntry("enable.auto.commit", "false");
    }

    @Test
    void aLongerRequestTimeoutLengthensTheCallsThatContainIt() {
        KafkaSettings kafka = new KafkaSettings("127.0.0.1:1", Map.of("request.timeout.ms", "30000"));

        assertThat(kafka.producer()).containsEntry("delivery.timeout.ms", "90000");
        assertThat(kafka.admin()).containsEntry("default.api.timeout.ms", "90000");
    }

    @Test
    void noMessageQuotesASecret() {
        KafkaSettings kafka = new KafkaSettings("127.0.0.1:1", Map.of("sasl.jaas.config", "hunter2"));
        Failure failure =
                KafkaErrors.of(kafka, new IllegalArgumentException("Invalid login module control flag 'hunter2'"));

        assertThat(kafka + " " + failure.getMessage()).doesNotContain("hunter2");
        assertThat(failure).hasNoCause();
    }
}

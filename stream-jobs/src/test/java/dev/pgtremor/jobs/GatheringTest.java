package dev.pgtremor.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GatheringTest {
    private OneInputStreamOperatorTestHarness<Outgoing, Outgoing> operator;

    @BeforeEach
    void holdTwoRecordsOfAReplay() throws Exception {
        operator = new OneInputStreamOperatorTestHarness<>(new Gathering());
        operator.setup(TypeInformation.of(Outgoing.class)
                .createSerializer(operator.getExecutionConfig().getSerializerConfig()));
        operator.open();
        operator.setProcessingTime(0);
        send("a", true);
        send("b", true);
    }

    @AfterEach
    void stop() throws Exception {
        operator.close();
    }

    @Test
    void theyGoAfterAMoment() throws Exception {
        operator.setProcessingTime(Gathering.LONGEST_WAIT_MS - 1);
        assertThat(sent()).isEmpty();

        operator.setProcessingTime(Gathering.LONGEST_WAIT_MS);
        assertThat(sent()).containsExactly("a", "b");
    }

    @Test
    void aLiveRunsRecordGoesAtOnceBehindThem() throws Exception {
        send("live", false);

        assertThat(sent()).containsExactly("a", "b", "live");
    }

    @Test
    void aCheckpointLeavesNoneBehind() throws Exception {
        operator.prepareSnapshotPreBarrier(1);

        assertThat(sent()).containsExactly("a", "b");
    }

    private void send(String key, boolean quiet) throws Exception {
        operator.processElement(new Outgoing("topic", key, quiet, new byte[0]), 0);
    }

    private List<String> sent() {
        return operator.extractOutputValues().stream().map(Outgoing::key).toList();
    }
}

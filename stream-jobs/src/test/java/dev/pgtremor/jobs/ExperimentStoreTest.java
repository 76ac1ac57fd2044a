package dev.pgtremor.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.StoredShape;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.experiments.Bulletin;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Finding;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;

class ExperimentStoreTest {
    private static final String EXPERIMENT = Recordings.resource("/format-1/experiment.json");
    private static final String BULLETIN = Recordings.resource("/format-1/bulletin.json");
    private static final long FORGOTTEN_MS = 1000;

    @Test
    void stateOfVersion1IsMigratedWhole() throws Exception {
        Experiment stored = Codec.decode(EXPERIMENT.getBytes(UTF_8), Experiment.class);
        try (FluctuationJob job = new FluctuationJob()) {
            job.restore(checkpointOfVersion1());
            job.store().header();
            job.restore(job.checkpoint());

            Experiment migrated = job.store().load("study");
            assertThat(migrated.counting()).hasSize(9).isEqualTo(stored.counting());
            assertThat(migrated.exclusions()).containsExactlyElementsOf(stored.exclusions());
            assertThat(migrated.memory()).isEqualTo(stored.memory());
            assertThat(job.store().allConclusions())
                    .containsExactlyInAnyOrderElementsOf(Codec.decode(BULLETIN.getBytes(UTF_8), Bulletin.class)
                            .all());
        }
    }

    @Test
    void aTimerOfVersion1StillClosesTheFindingsOfARestingExperiment() throws Exception {
        try (FluctuationJob job = new FluctuationJob()) {
            job.restore(checkpointOfVersion1());

            job.pass(FORGOTTEN_MS);

            assertThat(job.conclusions()).isNotEmpty().extracting("state").containsOnly(Finding.State.CLOSED);
            assertThat(job.entriesAndTimers()).isZero();
        }
    }

    @Test
    void theHeaderHasTheShapeOfItsVersion() {
        StoredShape.assertPinned("fluctuation-job", ExperimentHeader.STATE_VERSION, ExperimentHeader.class);
    }

    @Test
    void stateOfALaterVersionIsRefusedByName() {
        byte[] later = "{\"v\":1,\"state_version\":3}".getBytes(UTF_8);

        assertThatThrownBy(() -> Codec.decode(later, ExperimentHeader.class)).hasMessageContaining("version 3");
    }

    /** A process function that stores the pinned experiment and a timer, as version 0.1.0 of the job did. */
    private static OperatorSubtaskState checkpointOfVersion1() throws Exception {
        byte[] json = ("{\"v\":1,\"experiment\":" + EXPERIMENT + ",\"bulletin\":" + BULLETIN + "}").getBytes(UTF_8);
        KeyedProcessFunction<String, String, Outgoing> version1 = new KeyedProcessFunction<>() {
            @Override
            public void processElement(String key, Context context, Collector<Outgoing> out) throws Exception {
                getRuntimeContext()
                        .getState(
                                new ValueStateDescriptor<>("experiment", new StateSerializer<>(ExperimentState.class)))
                        .update(Codec.decode(json, ExperimentState.class));
                context.timerService().registerProcessingTimeTimer(FORGOTTEN_MS);
            }
        };
        try (var old = new KeyedOneInputStreamOperatorTestHarness<>(
                new KeyedProcessOperator<>(version1), key -> key, Types.STRING)) {
            old.open();
            old.processElement("study", 0);
            return old.snapshot(1, 0);
        }
    }
}

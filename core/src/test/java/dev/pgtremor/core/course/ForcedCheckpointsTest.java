package dev.pgtremor.core.course;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.results.Finding;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ForcedCheckpointsTest {
    private static final String EACH_SECOND =
            "checkpoints_requested=1 buffers_checkpoint_per_s=900 wal_bytes_per_s=16777216";

    @Test
    void checkpointsThatTheAmountOfWalForcesAreToldWithTheRemedy() {
        SampledRun run = new SampledRun()
                .add(Event.SERVER, new ServerInfo("18.0", 180000, 0, "tcp", true, Map.of("max_wal_size", "32MB")))
                .steady(1)
                .seeing(EACH_SECOND)
                .steady(20);

        assertThat(run.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.kind()).isEqualTo(Finding.Kind.CHECKPOINT);
            assertThat(finding.toS()).isGreaterThan(20);
            assertThat(finding.message())
                    .startsWith("the amount of WAL forced 20 checkpoints in 21 s")
                    .contains("raise max_wal_size, which is 32 MB");
        });
    }

    @Test
    void checkpointsThatSomeoneAskedForAreNotBlamedOnTheWal() {
        assertThat(new SampledRun().steady(1).seeing(EACH_SECOND).steady(20).findings())
                .isEmpty();
    }

    @Test
    void theServersLogSaysWhichWereForced() {
        SampledRun run = new SampledRun().steady(1).seeing(EACH_SECOND).steady(20);
        for (String reason : new String[] {"wal", "immediate force wait", "time", "wal"}) {
            run.add(
                    Event.SERVER_LOG,
                    new ServerLog(ServerLog.Kind.CHECKPOINT, "LOG", "checkpoint starting: " + reason));
        }

        assertThat(run.findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).contains("forced 2 checkpoints"));
    }
}

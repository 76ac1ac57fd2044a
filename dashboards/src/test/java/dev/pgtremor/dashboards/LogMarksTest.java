package dev.pgtremor.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.ServerLog;
import org.junit.jupiter.api.Test;

class LogMarksTest {
    @Test
    void aFloodIsThinnedOverTheWholeRunAndHidesNoOtherKind() {
        LogMarks log = new LogMarks();
        for (int second = 0; second < 86_400; second++) {
            log.add(1000L * second, new ServerLog(ServerLog.Kind.ERROR, "ERROR", "deadlock detected"));
        }
        log.add(5000, new ServerLog(ServerLog.Kind.CHECKPOINT, "LOG", "checkpoint starting: wal"));

        LogMarks.Shown shown = log.shown(100, timeMs -> timeMs / 1000);

        assertThat(shown.entries()).isEqualTo(86_401);
        assertThat(shown.marks())
                .hasSizeBetween(50, 101)
                .contains(new LogMarks.Mark(5, "checkpoint", "LOG: checkpoint starting: wal"));
        assertThat(shown.marks().get(shown.marks().size() - 1).atS()).isGreaterThan(84_000);
    }
}

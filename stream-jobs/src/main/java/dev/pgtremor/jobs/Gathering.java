package dev.pgtremor.jobs;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Holds a replay's output back for a moment, so that it goes to Kafka in batches: a request for each finding would cost
 * more than the analysis. Any other record goes at once, behind those that were held. It holds nothing across a
 * checkpoint, and so has no state.
 */
final class Gathering extends AbstractStreamOperator<Outgoing> implements OneInputStreamOperator<Outgoing, Outgoing> {
    private static final long serialVersionUID = 1;

    /** Short enough for the dashboards of a paced replay to look live. */
    static final long LONGEST_WAIT_MS = 200;

    private static final int MOST_HELD = 200;

    private final List<Outgoing> held = new ArrayList<>();

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // a timer that finds nothing does no harm
    public void processElement(StreamRecord<Outgoing> record) {
        held.add(record.getValue());
        if (!record.getValue().quiet() || held.size() == MOST_HELD) {
            release();
        } else if (held.size() == 1) {
            getProcessingTimeService()
                    .registerTimer(
                            getProcessingTimeService().getCurrentProcessingTime() + LONGEST_WAIT_MS, due -> release());
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        release();
    }

    @Override
    public void finish() {
        release();
    }

    private void release() {
        held.forEach(record -> output.collect(new StreamRecord<>(record)));
        held.clear();
    }
}

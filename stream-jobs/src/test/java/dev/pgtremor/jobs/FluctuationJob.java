package dev.pgtremor.jobs;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Topic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.metrics.MetricRegistry;
import org.apache.flink.runtime.metrics.groups.TaskManagerMetricGroup;
import org.apache.flink.runtime.metrics.groups.TaskMetricGroup;
import org.apache.flink.runtime.metrics.util.TestingMetricRegistry;
import org.apache.flink.runtime.operators.testutils.MockEnvironment;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;

/** The fluctuation operator in Flink's test harness, with a clock, and with all that it has written across restores. */
final class FluctuationJob implements AutoCloseable {
    private final List<Outgoing> written = new ArrayList<>();
    private final Map<String, Metric> metrics = new TreeMap<>();
    private KeyedOneInputStreamOperatorTestHarness<String, Incoming, Outgoing> harness;
    private FluctuationOperator operator;
    private long nowMs;

    FluctuationJob() throws Exception {
        restore(null);
    }

    /** Starts the operator again, from a checkpoint or without one. */
    void restore(OperatorSubtaskState checkpoint) throws Exception {
        if (harness != null) {
            written();
            harness.close();
        }
        operator = new FluctuationOperator();
        MetricRegistry registry = TestingMetricRegistry.builder()
                .setRegisterConsumer((metric, name, group) -> metrics.put(
                        group.getMetricIdentifier(name).replaceFirst(".*\\.pgtremor\\.", "pgtremor."), metric))
                .build();
        TaskMetricGroup task = TaskManagerMetricGroup.createTaskManagerMetricGroup(
                        registry, "host", ResourceID.generate())
                .addJob(new JobID(), "job")
                .addTask(ExecutionAttemptID.randomId(), "task");
        harness = new KeyedOneInputStreamOperatorTestHarness<>(
                operator,
                Incoming::key,
                Types.STRING,
                MockEnvironment.builder().setMetricGroup(task).build());
        harness.setProcessingTime(nowMs);
        if (checkpoint != null) {
            harness.initializeState(checkpoint);
        }
        harness.open();
    }

    OperatorSubtaskState checkpoint() throws Exception {
        harness.prepareSnapshotPreBarrier(1);
        return harness.snapshot(1, nowMs);
    }

    void pass(long ms) throws Exception {
        nowMs += ms;
        harness.setProcessingTime(nowMs);
    }

    Incoming record(Snapshot snapshot, boolean quiet) {
        return new Incoming(snapshot.experiment(), -1, 0, quiet, nowMs, "here", Codec.encode(snapshot));
    }

    void read(Incoming record) throws Exception {
        harness.processElement(record, 0);
    }

    /** Publishes them all at this moment. */
    void publish(Collection<? extends Snapshot> snapshots) throws Exception {
        for (Snapshot snapshot : snapshots) {
            read(record(snapshot, false));
        }
    }

    void order(Order.Kind kind, String subject) throws Exception {
        read(new Incoming("study", -1, 0, false, nowMs, "here", Codec.encode(new Order(kind, subject, "study")), true));
    }

    List<Outgoing> written() {
        written.addAll(harness.extractOutputValues());
        harness.getOutput().clear();
        return written;
    }

    List<Conclusion> conclusions() throws Exception {
        List<Conclusion> conclusions = new ArrayList<>();
        for (Outgoing record : written()) {
            if (!record.order() && record.topic().equals(Topic.FINDINGS.topicName())) {
                conclusions.add((Conclusion) Codec.decode(record.value(), Snapshot.class));
            }
        }
        return conclusions;
    }

    /** What holds for a reader of the topic. */
    Map<String, Conclusion> standing() throws Exception {
        return standing(conclusions());
    }

    /** The newest version of each conclusion unless it is withdrawn, without what depends on when it was drawn. */
    static Map<String, Conclusion> standing(List<? extends Conclusion> conclusions) {
        Map<String, Conclusion> latest = new TreeMap<>();
        conclusions.forEach(each ->
                latest.merge(each.id(), each, BinaryOperator.maxBy(Comparator.comparingLong(Conclusion::version))));
        latest.values().removeIf(each -> each.equals(each.withdrawn()));
        latest.replaceAll((id, each) -> {
            if (each instanceof HistorySnapshot old) {
                return new HistorySnapshot(id, 0, 0, true, old.experiment(), 0, 0, old.history());
            }
            return each instanceof VerdictSnapshot old
                    ? new VerdictSnapshot(id, 0, 0, true, old.experiment(), 0, old.comparison())
                    : each.stamped(0, 0);
        });
        return latest;
    }

    /** The keyed state of the experiment "study". */
    ExperimentStore store() {
        operator.setCurrentKey("study");
        return new ExperimentStore(operator.getRuntimeContext());
    }

    long counted(String metric) {
        return ((Counter) metrics.get("pgtremor." + metric)).getCount();
    }

    int entriesAndTimers() {
        return harness.numKeyedStateEntries() + harness.numProcessingTimeTimers();
    }

    @Override
    public void close() throws Exception {
        harness.close();
    }
}

package dev.pgtremor.jobs;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.runs.RunAnalysis;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.transport.Gap;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Rejection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.metrics.MetricRegistry;
import org.apache.flink.runtime.metrics.groups.TaskManagerMetricGroup;
import org.apache.flink.runtime.metrics.groups.TaskMetricGroup;
import org.apache.flink.runtime.metrics.util.TestingMetricRegistry;
import org.apache.flink.runtime.operators.testutils.MockEnvironment;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The spike operator in Flink's test harness, with one recorded run to send it. */
abstract class SpikeOperatorHarness {
    static final long MINUTE_MS = 60_000;

    final List<Event> events = Recordings.faultEvents("tpcb-faults");
    final Map<String, Counter> counters = new HashMap<>();
    KeyedOneInputStreamOperatorTestHarness<String, Incoming, Outgoing> job;

    @BeforeEach
    void start() throws Exception {
        restart(null, 1);
    }

    @AfterEach
    void stop() throws Exception {
        job.close();
        job.getEnvironment().close();
    }

    void order(Order.Kind kind, long seq) throws Exception {
        byte[] order = Codec.encode(new Order(kind, "tpcb-faults", "default"));
        job.processElement(new Incoming("tpcb-faults", seq, 0, false, 0, "here", order, true), 0);
    }

    void restart(OperatorSubtaskState checkpoint, long nowMs) throws Exception {
        if (job != null) {
            stop();
        }
        MetricRegistry registry = TestingMetricRegistry.builder()
                .setRegisterConsumer((metric, name, group) -> {
                    if (metric instanceof Counter counter
                            && List.of(group.getScopeComponents()).contains("pgtremor")) {
                        counters.put(name, counter);
                    }
                })
                .build();
        TaskMetricGroup metrics = TaskManagerMetricGroup.createTaskManagerMetricGroup(
                        registry, "host", ResourceID.generate())
                .addJob(new JobID(), "job")
                .addTask(ExecutionAttemptID.randomId(), "task");
        job = new KeyedOneInputStreamOperatorTestHarness<>(
                new KeyedProcessOperator<>(new SpikeOperator()),
                Incoming::key,
                Types.STRING,
                MockEnvironment.builder().setMetricGroup(metrics).build());
        job.setup(TypeInformation.of(Outgoing.class)
                .createSerializer(job.getExecutionConfig().getSerializerConfig()));
        if (checkpoint != null) {
            job.initializeState(checkpoint);
        }
        job.open();
        job.setProcessingTime(nowMs);
    }

    void send(List<Event> some, long epoch) throws Exception {
        for (Event event : some) {
            job.processElement(new Incoming(event.run(), event.seq(), epoch, false, 0, "here", Codec.encode(event)), 0);
        }
    }

    List<Snapshot> expected(int skipped) {
        RunAnalysis analysis = new RunAnalysis(events.get(0));
        return events.stream()
                .flatMap(event -> analysis.accept(event).stream())
                .skip(skipped)
                .toList();
    }

    List<Snapshot> snapshots() throws UnreadableException {
        List<Snapshot> snapshots = new ArrayList<>();
        for (Outgoing record : job.extractOutputValues()) {
            if (!record.topic().equals("pgtremor.rejected")) {
                snapshots.add(Codec.decode(record.value(), Snapshot.class));
            }
        }
        return snapshots;
    }

    static List<Snapshot> newest(List<Event> some) {
        RunReport report = Recordings.report(some);
        return Stream.<Snapshot>concat(report.findings().stream(), Stream.of(report.result()))
                .toList();
    }

    List<Gap> gaps() throws UnreadableException {
        List<Gap> gaps = new ArrayList<>();
        for (Outgoing record : job.extractOutputValues()) {
            if (record.topic().equals("pgtremor.rejected")) {
                Gap.in(Codec.decode(record.value(), Rejection.class)).ifPresent(gaps::add);
            }
        }
        return gaps;
    }

    Map<String, Long> counts() {
        Map<String, Long> counts = new HashMap<>();
        counters.forEach((name, counter) -> counts.put(name, counter.getCount()));
        return counts;
    }

    RunResult lastResult() throws UnreadableException {
        return (RunResult) snapshots().stream()
                .filter(RunResult.class::isInstance)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }
}

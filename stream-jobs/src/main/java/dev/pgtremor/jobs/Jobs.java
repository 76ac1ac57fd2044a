package dev.pgtremor.jobs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Topic;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Builds the jobs, the same for the local stack as for a cluster. */
public enum Jobs {
    SPIKES(Group.SPIKE_JOB),
    FLUCTUATION(Group.FLUCTUATION_JOB);

    /** The number of key groups. State cannot be restored under another. */
    private static final int MAX_PARALLELISM = 128;

    private final Group group;

    Jobs(Group group) {
        this.group = group;
    }

    public String jobName() {
        return "pgtremor-" + name().toLowerCase(Locale.ROOT);
    }

    /** By its name in Flink, with or without "pgtremor-". */
    public static Jobs named(String name) {
        return Stream.of(values())
                .filter(job -> job.jobName().equals(name) || job.jobName().equals("pgtremor-" + name))
                .findFirst()
                .orElseThrow(() -> Failure.badInput(
                        "'" + Figures.printable(name) + "' is no job; the jobs are spikes and fluctuation"));
    }

    public Group group() {
        return group;
    }

    /** The topic whose offsets its checkpoints hold. */
    public Topic input() {
        return group.topics().get(0);
    }

    /** Builds the job under the host's settings, which say where checkpoints go and which one to resume from. */
    public JobGraph build(KafkaSettings kafka, Configuration hostSettings) {
        return build(kafka, hostSettings, false);
    }

    /**
     * The same job with the same state, for a host that never rescales it. One task has every key, so records go straight
     * from Kafka to the analysis, and are not serialised in between.
     */
    public JobGraph buildAsOneTask(KafkaSettings kafka, Configuration hostSettings) {
        return build(kafka, hostSettings, true);
    }

    private JobGraph build(KafkaSettings kafka, Configuration hostSettings, boolean oneTask) {
        Configuration settings = new Configuration(hostSettings);
        settings.set(PipelineOptions.NAME, jobName());
        settings.set(PipelineOptions.GENERIC_TYPES, false);
        settings.set(PipelineOptions.AUTO_GENERATE_UIDS, false);
        settings.set(PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM);
        // Time belongs to each run, so there are no watermarks to send.
        settings.set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ZERO);
        // A finding must not wait in a half-full network buffer.
        settings.set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ZERO);
        // No operator changes a record, so a copy for the next one would be wasted.
        settings.set(PipelineOptions.OBJECT_REUSE, true);
        if (oneTask) {
            settings.set(CoreOptions.DEFAULT_PARALLELISM, 1);
        }
        StreamExecutionEnvironment flink = new StreamExecutionEnvironment(settings);
        String uid = name().toLowerCase(Locale.ROOT);
        DataStream<Incoming> records = Connectors.read(flink, kafka, group);
        KeyedStream<Incoming, String> keyed = oneTask
                ? DataStreamUtils.reinterpretAsKeyedStream(records, Incoming::key, Types.STRING)
                : records.keyBy(Incoming::key);
        SingleOutputStreamOperator<Outgoing> results =
                switch (this) {
                    case SPIKES -> keyed.process(new SpikeOperator());
                    case FLUCTUATION ->
                        keyed.transform(uid, TypeInformation.of(Outgoing.class), new FluctuationOperator());
                };
        Connectors.write(results.uid(uid).name(uid), kafka);
        return flink.getStreamGraph().getJobGraph();
    }
}

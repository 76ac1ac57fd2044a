package dev.pgtremor.jobs;

import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Topic;
import java.time.Duration;
import java.util.Locale;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Builds the jobs, the same for the local stack as for a cluster. */
public enum Jobs {
    SPIKES(Topic.TELEMETRY);

    /** The number of key groups. State cannot be restored under another. */
    private static final int MAX_PARALLELISM = 128;

    private final Topic input;

    Jobs(Topic input) {
        this.input = input;
    }

    public String jobName() {
        return "pgtremor-" + name().toLowerCase(Locale.ROOT);
    }

    /** The topic whose offsets its checkpoints hold. */
    public Topic input() {
        return input;
    }

    /** Builds the job under the host's settings, which say where checkpoints go and which one to resume from. */
    public JobGraph build(KafkaSettings kafka, Configuration hostSettings) {
        Configuration settings = new Configuration(hostSettings);
        settings.set(PipelineOptions.NAME, jobName());
        settings.set(PipelineOptions.GENERIC_TYPES, false);
        settings.set(PipelineOptions.AUTO_GENERATE_UIDS, false);
        settings.set(PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM);
        // Time belongs to each run, so there are no watermarks to send.
        settings.set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ZERO);
        // A finding must not wait in a half-full network buffer.
        settings.set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ZERO);
        StreamExecutionEnvironment flink = new StreamExecutionEnvironment(settings);
        DataStream<Outgoing> output = Connectors.read(flink, kafka, Group.SPIKE_JOB)
                .keyBy(Incoming::key)
                .process(new SpikeOperator())
                .uid("spikes")
                .name("spikes");
        Connectors.write(output, kafka);
        return flink.getStreamGraph().getJobGraph();
    }
}

package dev.pgtremor.infra;

import dev.pgtremor.core.Failure;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Flink MiniCluster inside this JVM, whose jobs resume from their last checkpoint. */
final class LocalFlink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalFlink.class);

    private static final Duration TIME_TO_START = Duration.ofMinutes(2);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

    /** A job that has failed this often while the stack starts would go on failing. */
    private static final int MOST_RESTARTS = 3;

    /** Rarer than on a cluster, for the benchmark's sake. Nothing waits for it, thanks to {@link PromptCheckpoints}. */
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(15);

    private static final String SETTINGS = """
            rest.bind-port: 0
            rest.server.numThreads: 1
            web.submit.enable: false
            web.cancel.enable: false
            taskmanager.memory.network.min: 8mb
            taskmanager.memory.network.max: 8mb
            taskmanager.memory.managed.size: 0
            """;

    private final Path folder;
    private final MiniCluster cluster;
    private final List<JobID> jobs = new ArrayList<>();

    private LocalFlink(Path folder, MiniCluster cluster) {
        this.folder = folder;
        this.cluster = cluster;
    }

    static LocalFlink start(Path folder) throws Exception {
        // Each kill -9 leaves a 21 MB jar in here.
        Path scratch = folder.resolve("tmp");
        Folders.remove(scratch);
        Folders.createPrivate(scratch);
        Properties settings = new Properties();
        settings.load(new StringReader(SETTINGS));
        Stream.of("io.tmp.dirs", "web.tmpdir").forEach(key -> settings.put(key, scratch.toString()));
        Stream.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")
                .forEach(key -> settings.put(key, Ports.LOOPBACK));
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(ConfigurationUtils.createConfiguration(settings))
                .setCommonBindAddress(Ports.LOOPBACK)
                .setNumTaskManagers(1)
                .setNumSlotsPerTaskManager(Jobs.values().length)
                .build());
        cluster.start();
        return new LocalFlink(folder, cluster);
    }

    void submit(Jobs job, KafkaSettings kafka, String inputTopicId) throws ExecutionException, InterruptedException {
        Checkpoints checkpoints = Checkpoints.of(folder.resolve(job.jobName()), inputTopicId);
        Configuration settings = Recovery.settings(
                1, new org.apache.flink.core.fs.Path(checkpoints.folder().toUri()).toString());
        settings.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL);
        checkpoints.keepNewest().ifPresent(newest -> Recovery.resume(settings, newest.toString(), true));
        JobGraph graph = job.buildAsOneTask(kafka, settings);
        // The id names the checkpoints' folder. A new one at each start would leave an empty folder behind each time.
        graph.setJobID(idOf(job));
        submit(graph);
    }

    void submit(JobGraph graph) throws ExecutionException, InterruptedException {
        jobs.add(cluster.submitJob(graph).get().getJobID());
    }

    String url() {
        return cluster.getRestAddress().join().toString();
    }

    CompletableFuture<Void> checkpoint() {
        return CompletableFuture.allOf(
                jobs.stream().map(cluster::triggerCheckpoint).toArray(CompletableFuture<?>[]::new));
    }

    void awaitRunning() {
        if (!Waiting.until(TIME_TO_START, () -> jobs.stream().allMatch(this::running))) {
            throw Failure.unreachable("the Flink jobs did not start");
        }
    }

    /**
     * Returns when the jobs are seen to work. That they run says little: one that fails at its first record, or at each
     * checkpoint, also runs for a moment after every restart.
     */
    void awaitWorking(KafkaSettings kafka) {
        awaitRunning();
        try (Cluster broker = new Cluster(kafka)) {
            for (Jobs job : Jobs.values()) {
                LongSupplier lag = broker.lagBehindNow(job.group());
                long atFirst = lag.getAsLong();
                if (!Waiting.until(TIME_TO_START, () -> working(idOf(job), lag, atFirst))) {
                    throw failed(job.jobName(), "it commits nothing");
                }
            }
        }
    }

    /** A large backlog need only have begun to shrink, unless the job has failed on it before. */
    private boolean working(JobID job, LongSupplier lag, long atFirst) {
        if (!running(job)) {
            return false;
        }
        long left = lag.getAsLong();
        if (left == 0
                || (left < atFirst && restarts(cluster.getExecutionGraph(job).join()) == 0)) {
            return true;
        }
        // Only a checkpoint commits offsets. One that fails restarts the job, which is counted.
        cluster.triggerCheckpoint(job)
                .handle((done, error) -> job)
                .completeOnTimeout(job, TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS)
                .join();
        return false;
    }

    @Override
    public void close() throws ExecutionException, InterruptedException, TimeoutException {
        try {
            checkpoint().get(TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn("no last checkpoint, so the next start goes back to the one before: {}", Failure.reason(e));
        }
        // Otherwise the jobs would take the cluster's end for a failure, and try to restart.
        for (JobID job : jobs) {
            cluster.cancelJob(job)
                    .thenCompose(cancelling -> cluster.requestJobResult(job))
                    .handle((result, error) -> job)
                    .get(TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS);
        }
        cluster.closeAsync().get(TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS);
    }

    private boolean running(JobID job) {
        var graph = cluster.getExecutionGraph(job).join();
        if (graph.getState().isGloballyTerminalState()) {
            throw failed(
                    graph.getJobName(),
                    graph.getFailureInfo() == null
                            ? graph.getState().toString()
                            : Failure.reason(graph.getFailureInfo().getException()));
        }
        if (restarts(graph) >= MOST_RESTARTS) {
            FlinkRest rest = new FlinkRest(URI.create(url()));
            throw failed(
                    graph.getJobName(),
                    rest.present(graph.getJobName()).flatMap(rest::lastFailure).orElse("again and again"));
        }
        List<ExecutionState> tasks = new ArrayList<>();
        graph.getAllExecutionVertices().forEach(task -> tasks.add(task.getExecutionState()));
        return !tasks.isEmpty() && tasks.stream().allMatch(ExecutionState.RUNNING::equals);
    }

    private Failure failed(String jobName, String reason) {
        return Failure.unreachable(
                "the job " + jobName + " failed (" + reason + "). If its checkpoint is damaged, remove " + folder
                        + ": the job then reads its topic from the start.");
    }

    private static int restarts(AccessExecutionGraph graph) {
        int most = 0;
        for (AccessExecutionVertex task : graph.getAllExecutionVertices()) {
            most = Math.max(most, task.getCurrentExecutionAttempt().getAttemptNumber());
        }
        return most;
    }

    private static JobID idOf(Jobs job) {
        return new JobID(job.jobName().hashCode(), 0);
    }
}

package dev.pgtremor.infra;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.StandaloneClusterId;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Starts and stops the jobs on a session cluster. They take along the libraries that a stock Flink lacks. */
public final class FlinkCluster {
    /** All that our three jars refer to, even where no job calls it: Jackson loads each type that a record's methods name. */
    private static final Pattern SHIPPED = Pattern.compile(
            "(pgtremor-(core|transport|stream-jobs)|flink-connector-kafka|kafka-clients|jackson-(core|databind|annotations|datatype|dataformat-csv)|reactor-core|reactive-streams|commons-(numbers|rng|statistics)|HdrHistogram|zstd-jni)-.*\\.jar");

    private static final Duration TIME_TO_START = Duration.ofMinutes(2);

    /** Flink refuses the id of a job that has ended for longer than it lists that job. */
    private static final int MOST_IDS_TRIED = 20;

    private final FlinkRest rest;
    private final RestClusterClient<StandaloneClusterId> flink;
    private final KafkaSettings kafka;
    private final Consumer<String> notes;
    private final Map<Jobs, Lineage> lineages = new EnumMap<>(Jobs.class);
    private final Set<Jobs> ranBefore = EnumSet.noneOf(Jobs.class);

    private FlinkCluster(
            FlinkRest rest, RestClusterClient<StandaloneClusterId> flink, KafkaSettings kafka, Consumer<String> notes) {
        this.rest = rest;
        this.flink = flink;
        this.kafka = kafka;
        this.notes = notes;
        try (Cluster cluster = new Cluster(kafka)) {
            for (Jobs job : Jobs.values()) {
                lineages.put(job, new Lineage(rest, job, cluster.topicId(job.input())));
                if (cluster.hasCommitted(job.group())) {
                    ranBefore.add(job);
                }
            }
        }
    }

    /**
     * One job on the cluster.
     *
     * @param submitted false if it was running already
     * @param from the checkpoint or savepoint that it was started from
     */
    public record Job(
            String name,
            String id,
            boolean submitted,
            @Nullable String from) {
        public Job(String name, String id, boolean submitted) {
            this(name, id, submitted, null);
        }
    }

    /** A job that was stopped, with its savepoint if it was in a state to take one. */
    public record Stopped(String name, String id, @Nullable String savepoint) {}

    /** Returns when the jobs run. Where checkpoints go is the cluster's own setting. */
    public static List<Job> submit(URI rest, KafkaSettings kafka, int parallelism) {
        return submit(rest, kafka, new Submission(parallelism, false, Map.of(), false), note -> {});
    }

    public static List<Job> submit(URI rest, KafkaSettings kafka, Submission how, Consumer<String> notes) {
        return with(rest, kafka, notes, cluster -> cluster.submitAll(how));
    }

    /** Stops each job at a savepoint, from which the next submission resumes. */
    public static List<Stopped> stop(URI rest, KafkaSettings kafka) {
        return with(rest, kafka, note -> {}, cluster -> cluster.stopAll(cluster.present()));
    }

    /** Whether a jar of ours travels with the jobs. */
    public static boolean shipped(Path jar) {
        return SHIPPED.matcher(String.valueOf(jar.getFileName())).matches();
    }

    private static <T> T with(
            URI address, KafkaSettings kafka, Consumer<String> notes, Function<FlinkCluster, T> work) {
        FlinkRest rest = new FlinkRest(address);
        Configuration client = Configuration.fromMap(Map.of(
                "rest.address",
                address.getHost(),
                "rest.port",
                String.valueOf(rest.port()),
                "rest.retry.max-attempts",
                "3",
                "rest.retry.delay",
                "1s"));
        try (RestClusterClient<StandaloneClusterId> flink =
                new RestClusterClient<>(client, StandaloneClusterId.getInstance())) {
            return work.apply(new FlinkCluster(rest, flink, kafka, notes));
        } catch (Failure e) {
            throw e;
        } catch (Exception e) {
            String reason = ExceptionUtils.stringifyException(e)
                    .lines()
                    .filter(line -> line.startsWith("Caused by: "))
                    .reduce((outer, inner) -> inner)
                    .map(line -> line.replaceFirst("^Caused by: ([a-z0-9]+\\.)*", ""))
                    .orElse(Failure.reason(e));
            throw Failure.unreachable(
                    "Flink at " + address.getHost() + ":" + rest.port() + " did not do it (" + reason + ")", e);
        }
    }

    private List<Job> submitAll(Submission how) {
        Map<Jobs, FlinkRest.Job> before = present();
        Map<Jobs, Integer> had = new EnumMap<>(Jobs.class);
        before.forEach((job, running) -> had.put(job, rest.parallelism(running)));
        ToIntFunction<Jobs> parallelism = job -> requireNonNullElse(how.parallelism(), had.getOrDefault(job, 1));
        int slots = Stream.of(Jobs.values()).mapToInt(parallelism).sum();
        Map<Jobs, String> from = new HashMap<>(how.from());
        if (how.restart()) {
            int possible = rest.freeSlots()
                    + had.values().stream().mapToInt(Integer::intValue).sum();
            if (possible < slots) {
                throw Failure.unreachable("the jobs need " + slots + " task slots, and can have " + possible
                        + "; add a TaskManager. Nothing was stopped.");
            }
            stopAll(before).stream()
                    .filter(stopped -> stopped.savepoint() != null && !how.fresh())
                    .forEach(stopped -> from.putIfAbsent(Jobs.named(stopped.name()), stopped.savepoint()));
        } else {
            before.forEach((job, running) -> mayStay(job, running, how, had.get(job)));
        }
        List<Job> jobs = Stream.of(Jobs.values())
                .map(job -> start(job, parallelism.applyAsInt(job), from.get(job), how.fresh()))
                .toList();
        if (!Waiting.until(TIME_TO_START, () -> jobs.stream().allMatch(this::running))) {
            throw Failure.unreachable("the jobs were submitted and do not run; they need " + slots
                    + " free task slots, and a way to Kafka at " + kafka.bootstrapServers()
                    + ". 'pgtremor status' shows their last failure.");
        }
        return jobs;
    }

    private void mayStay(Jobs job, FlinkRest.Job running, Submission how, @Nullable Integer parallelism) {
        if (lineage(job).foreign(running)) {
            throw Failure.unreachable(job.jobName() + " was started on topics that Kafka at " + kafka.bootstrapServers()
                    + " does not have. If Kafka lost its data, --restart replaces the jobs.");
        }
        if (how.fresh() || how.from().containsKey(job)) {
            throw Failure.badInput(job.jobName() + " is running; add --restart to replace it");
        }
        if (how.parallelism() != null && !how.parallelism().equals(parallelism)) {
            notes.accept(job.jobName() + " keeps its parallelism of " + parallelism + "; --restart changes that");
        }
    }

    private Job start(Jobs job, int parallelism, @Nullable String named, boolean fresh) {
        Iterator<String> ids = lineage(job).nextIds().limit(MOST_IDS_TRIED).iterator();
        String from = named != null || fresh ? named : lineage(job).lastSaved().orElse(null);
        while (true) {
            Optional<FlinkRest.Job> present = rest.present(job.jobName());
            if (present.isPresent()) {
                return new Job(job.jobName(), present.get().id(), false);
            }
            String id = ids.next();
            try {
                flink.submitJob(graph(job, id, parallelism, from, named == null))
                        .join();
                noteLimits(job, from == null && !fresh);
                return new Job(job.jobName(), id, true, from);
            } catch (CompletionException e) {
                if (!ids.hasNext() || !ExceptionUtils.stringifyException(e).contains("DuplicateJobSubmission")) {
                    throw e;
                }
            }
        }
    }

    private void noteLimits(Jobs job, boolean foundNothing) {
        if (lineage(job).folder().isEmpty()) {
            notes.accept("warning: the cluster has no execution.checkpointing.dir, so the state of " + job.jobName()
                    + " must stay under 5 MB, and ends with the JobManager");
        } else if (foundNothing && ranBefore.contains(job)) {
            notes.accept("warning: no checkpoint of " + job.jobName() + " can be seen from here in "
                    + lineage(job).folder().orElseThrow() + ", so it reads its topic from the start; --from names one");
        }
    }

    private boolean running(Job job) {
        Optional<FlinkRest.Job> now = rest.jobs(job.name()).stream()
                .filter(listed -> listed.id().equals(job.id()))
                .findFirst();
        if (now.filter(FlinkRest.Job::ended).isPresent()) {
            throw Failure.unreachable(job.name() + " failed ("
                    + rest.lastFailure(now.get()).orElse(now.get().state()) + ")"
                    + (job.from() == null ? "" : ". If " + job.from() + " is damaged, use --from or --fresh."));
        }
        return now.filter(FlinkRest.Job::running).isPresent();
    }

    /** Upstream first, so that the second has less to catch up on. */
    private List<Stopped> stopAll(Map<Jobs, FlinkRest.Job> jobs) {
        List<Stopped> stopped = new ArrayList<>();
        jobs.forEach((job, present) -> {
            JobID id = JobID.fromHexString(present.id());
            String savepoint = null;
            if (present.running() && !lineage(job).foreign(present)) {
                String folder = lineage(job)
                        .folder()
                        .or(() -> rest.setting("execution.checkpointing.savepoint-dir"))
                        .orElseThrow(() -> Failure.badInput(
                                "a savepoint needs a folder; set execution.checkpointing.dir on the cluster"));
                savepoint = flink.stopWithSavepoint(id, false, folder, SavepointFormatType.CANONICAL)
                        .join();
            } else {
                // Its last checkpoint is kept.
                flink.cancel(id).join();
            }
            if (!Waiting.until(TIME_TO_START, () -> rest.present(job.jobName()).isEmpty())) {
                throw Failure.unreachable(job.jobName() + " does not stop");
            }
            stopped.add(new Stopped(job.jobName(), present.id(), savepoint));
        });
        return stopped;
    }

    private Map<Jobs, FlinkRest.Job> present() {
        Map<Jobs, FlinkRest.Job> present = new EnumMap<>(Jobs.class);
        Stream.of(Jobs.values())
                .forEach(job -> rest.present(job.jobName()).ifPresent(found -> present.put(job, found)));
        return present;
    }

    private JobGraph graph(Jobs job, String id, int parallelism, @Nullable String from, boolean foundByUs) {
        Configuration settings =
                Recovery.settings(parallelism, lineage(job).folder().orElse(null));
        if (from != null) {
            // Flink removes a checkpoint that it has claimed. Savepoints stay, as the way back from an upgrade.
            Recovery.resume(settings, from, foundByUs && from.matches(".*/chk-\\d+"));
        }
        JobGraph graph = job.build(kafka, settings);
        graph.setJobID(JobID.fromHexString(id));
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(Path::of)
                .filter(FlinkCluster::shipped)
                .forEach(jar -> graph.addJar(new org.apache.flink.core.fs.Path(jar.toUri())));
        return graph;
    }

    private Lineage lineage(Jobs job) {
        return requireNonNull(lineages.get(job));
    }
}

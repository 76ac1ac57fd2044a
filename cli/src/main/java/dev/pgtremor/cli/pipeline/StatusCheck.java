package dev.pgtremor.cli.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.pipeline.Status.Part;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.infra.FlinkRest;
import dev.pgtremor.infra.Lineage;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.producers.publishing.Backlog;
import dev.pgtremor.sinks.alerts.AlertSink;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.Gap;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Topic;
import java.io.File;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Checks the health and the lag of each part of a home's pipeline. An instance is used once. */
final class StatusCheck {
    private static final int REJECTIONS_SHOWN = 5;
    private static final int LONGEST_QUOTE = 300;

    /** Less than a night of sampled runs takes, with Kafka's copy of them. */
    private static final long LEAST_FREE_BYTES = 200 << 20;

    private final Home home;
    private final boolean remote;
    private final Optional<StackAddress> local;
    private final List<Part> parts = new ArrayList<>();
    private final List<String> advice = new ArrayList<>();

    private @Nullable Integer gaps;
    private @Nullable Integer runsWithGaps;

    StatusCheck(Home home) {
        this.home = home;
        remote = home.settings().remoteKafka().isPresent();
        local = remote ? Optional.empty() : home.stack().address();
    }

    Status status() {
        adviseOnDisk();
        if (!remote) {
            home.stack().setAsideLog().ifPresent(advice::add);
        }
        Optional<KafkaSettings> pipeline = home.pipeline();
        if (pipeline.isEmpty()) {
            return status(null, null, null, null, List.of(), whyNoStack());
        }
        KafkaSettings kafka = pipeline.get();
        Optional<Part> influxdb = influxdb();
        try (Cluster cluster = new Cluster(kafka)) {
            Backlog backlog = Backlog.open(home.archives(), kafka);
            int unpublished = backlog.waiting().size();
            gaps = backlog.reportedGaps();
            runsWithGaps = backlog.withGaps().size();
            long lag = lookAtGroups(cluster);
            influxdb.ifPresent(parts::add);
            long rejected = Math.max(0, cluster.size(Topic.REJECTED) - gaps);
            adviseOn(unpublished, rejected);
            List<Status.Rejected> rejections = rejected == 0 ? List.of() : rejections(kafka, gaps);
            parts.add(0, Part.of("kafka", null, null));
            return status(kafka, lag, unpublished, rejected, rejections, firstProblem());
        } catch (Failure e) {
            parts.clear();
            parts.add(Part.of("kafka", null, e.getMessage()));
            influxdb.ifPresent(parts::add);
            advice.add("runs are recorded meanwhile, and can be published when Kafka is back");
            return status(kafka, null, null, null, List.of(), e.getMessage());
        }
    }

    private Status status(
            @Nullable KafkaSettings kafka,
            @Nullable Long lag,
            @Nullable Integer unpublished,
            @Nullable Long rejected,
            List<Status.Rejected> rejections,
            @Nullable String problem) {
        Optional<StackAddress> ready = local.filter(StackAddress::ready);
        return new Status(
                problem == null,
                local.map(StackAddress::pid).orElse(null),
                kafka == null ? null : kafka.bootstrapServers(),
                ready.map(StackAddress::influxdb).orElse(null),
                ready.map(StackAddress::page).orElse(null),
                lag,
                unpublished,
                rejected,
                gaps,
                runsWithGaps,
                problem,
                List.copyOf(parts),
                rejections,
                List.copyOf(advice));
    }

    private @Nullable String firstProblem() {
        return parts.stream()
                .filter(part -> Boolean.FALSE.equals(part.healthy()))
                .map(part -> part.name() + ": " + part.note())
                .findFirst()
                .orElse(null);
    }

    private String whyNoStack() {
        if (local.isPresent()) {
            return "the stack is starting or stopping";
        }
        if (home.stack().crashed()) {
            advice.add("the last stack did not stop cleanly; " + home.stack().log() + " may say why");
        }
        return "no stack is up; 'pgtremor up --detach' starts one";
    }

    /** Adds a part for each consumer group, and returns their total lag. It reads upstream first, so 0 means that all is stored. */
    private long lookAtGroups(Cluster cluster) {
        long sum = 0;
        for (Jobs job : Jobs.values()) {
            long lag = cluster.lag(job.group());
            parts.add(job(job, lag, cluster));
            sum += lag;
        }
        long sinkLag = cluster.lag(Group.INFLUXDB_SINK);
        Set<String> active = cluster.activeGroups();
        // The local stack's sink lives as long as its broker, and may just not have joined yet.
        boolean absent = remote && !active.contains(Group.INFLUXDB_SINK.id());
        parts.add(
                absent && sinkLag == 0
                        ? new Part("influxdb-sink", null, 0L, "none has joined; 'pgtremor serve sinks' runs one")
                        : Part.of("influxdb-sink", sinkLag, absent ? "none runs; start 'pgtremor serve sinks'" : null));
        for (String group : new TreeSet<>(active)) {
            if (group.startsWith(AlertSink.GROUP_PREFIX)) {
                long lag = cluster.lag(group, List.of(Topic.FINDINGS));
                parts.add(new Part(
                        "alerts." + group.substring(AlertSink.GROUP_PREFIX.length()),
                        lag == 0 ? Boolean.TRUE : null,
                        lag,
                        lag == 0 ? null : "if that lasts, the receiver is away; 'pgtremor alerts test' tries it"));
            }
        }
        return sum + sinkLag;
    }

    private Part job(Jobs job, long lag, Cluster cluster) {
        String name = job.group().id().substring("pgtremor.".length());
        Optional<FlinkRest> flink = (remote
                        ? home.settings().namedFlink()
                        : local.map(StackAddress::flink).map(URI::create))
                .map(FlinkRest::new);
        if (flink.isEmpty()) {
            return new Part(name, null, lag, remote ? "PGTREMOR_FLINK names the JobManager to ask" : null);
        }
        String remedy = remote ? "'pgtremor serve jobs' submits it" : "'pgtremor down' and 'up' start it again";
        try {
            FlinkRest.Job present = flink.get().present(job.jobName()).orElse(null);
            if (present == null) {
                return Part.of(name, lag, "it is not running; " + remedy);
            }
            if (remote && new Lineage(flink.get(), job, cluster.topicId(job.input())).foreign(present)) {
                return Part.of(
                        name,
                        lag,
                        "it was started on topics that are gone; 'pgtremor serve jobs --restart' replaces it");
            }
            return Part.of(
                    name,
                    lag,
                    present.running()
                            ? null
                            : flink.get()
                                            .lastFailure(present)
                                            .map(reason -> "it is restarting after " + quote(reason))
                                            .orElse("it is starting")
                                    + (remote
                                            ? "; it needs free task slots, and a way to Kafka"
                                            : "; see " + home.stack().log() + ". If that lasts, " + remedy));
        } catch (Failure e) {
            return Part.of(name, lag, e.getMessage());
        }
    }

    private Optional<Part> influxdb() {
        if (!remote) {
            return local.map(address -> {
                try (Influx influx = new Influx(address.influxdb())) {
                    return Part.of(
                            "influxdb",
                            null,
                            influx.answers()
                                    ? null
                                    : "it does not answer. It is started again if it died, and Kafka keeps its points"
                                            + " meanwhile; see " + home.stack().influxdbLog());
                }
            });
        }
        if (home.settings().namedInfluxdb().isEmpty()) {
            return Optional.of(new Part("influxdb", null, null, "PGTREMOR_INFLUXDB names the server to ask"));
        }
        try (Influx influx = home.influx()) {
            influx.requireWritable();
            return Optional.of(Part.of("influxdb", null, null));
        } catch (Failure e) {
            return Optional.of(Part.of("influxdb", null, e.getMessage()));
        }
    }

    private void adviseOn(int unpublished, long rejected) {
        if (unpublished > 0) {
            advice.add("Kafka lacks " + Figures.count(unpublished, "archive") + "; "
                    + (remote
                            ? "'pgtremor publish' sends what it lacks"
                            : "the stack sends them in seconds, or says why not in "
                                    + home.stack().log()));
        }
        if (rejected > 0) {
            advice.add("what was rejected stays in " + Topic.REJECTED.topicName() + " for "
                    + Topic.REJECTED.retention().toDays()
                    + " days; once the cause is mended, 'pgtremor replay RUN' sends a run again");
        }
    }

    private void adviseOnDisk() {
        File archives = home.archives().folder().toFile();
        if (archives.exists() && archives.getUsableSpace() < LEAST_FREE_BYTES) {
            advice.add("only " + (archives.getUsableSpace() >> 20) + " MB are free under " + archives
                    + "; gzip old archives, or use 'pgtremor runs delete'");
        }
    }

    private static List<Status.Rejected> rejections(KafkaSettings kafka, int gapReports) {
        List<Status.Rejected> latest = new ArrayList<>();
        for (var record : Receiver.latest(kafka, Topic.REJECTED, REJECTIONS_SHOWN + gapReports)) {
            Rejection one;
            try {
                one = Codec.decode(requireNonNullElse(record.value(), new byte[0]), Rejection.class);
            } catch (UnreadableException e) {
                one = new Rejection(Rejection.originOf(record), e.reason(), "");
            }
            if (Gap.in(one).isPresent()) {
                continue;
            }
            latest.add(new Status.Rejected(
                    Instant.ofEpochSecond(record.timestamp() / 1000).toString(),
                    quote(one.origin()),
                    quote(one.reason()),
                    quote(one.content())));
        }
        return latest.subList(Math.max(0, latest.size() - REJECTIONS_SHOWN), latest.size());
    }

    private static String quote(String text) {
        return Secrets.NONE.hide(text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "…" : text);
    }
}

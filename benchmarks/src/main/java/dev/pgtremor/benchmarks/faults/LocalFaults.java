package dev.pgtremor.benchmarks.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import reactor.core.publisher.Flux;

/** The faults of a local stack. Each returns once the stack is back. */
record LocalFaults(Site site, Load load, Auditor auditor) {
    /** Runs that are recorded before the segments are cut, and again while the stack is away. */
    private static final int RUNS_AROUND_A_CUT = 3;

    /** {@code number} counts the earlier faults of this kind. A kind with two forms takes them in turn. */
    void inject(Fault fault, long number, Random random) throws IOException {
        StackAddress before = site.stack().orElseThrow();
        ProcessHandle stack = ProcessHandle.of(before.pid()).orElseThrow();
        switch (fault) {
            case STACK_KILLED -> {
                kill(stack);
                up();
            }
            case INFLUXD_KILLED -> {
                kill(influxd(stack));
                try (Influx influx = new Influx(before.influxdb())) {
                    Site.await("influxd is back", influx::answers);
                }
            }
            case KAFKA_AWAY_FOR_A_RUN -> {
                site.run("down");
                load.start(site, "short", 3).awaitEnd();
                up();
            }
            case KAFKA_WIPED -> {
                auditor.auditEndedRuns("before " + fault.label());
                kill(stack);
                Folders.remove(site.stackFolder().resolve("kafka"));
                up();
            }
            case POWER_CUT -> cutSegments(fault, stack, 0.75, number % 2 == 1);
            case SEGMENTS_DAMAGED -> cutSegments(fault, stack, 0.5, number % 2 == 0);
            case LEDGER_LOST -> loseLedger(stack, number % 2 == 1);
            case UP_TWICE -> {
                kill(stack);
                CompletableFuture<String> rival =
                        CompletableFuture.supplyAsync(this::up, task -> new Thread(task).start());
                FaultRun.require(up().equals(rival.join()), "two ups at once report one stack");
            }
            case INFLUXD_ORPHANED -> {
                ProcessHandle influxd = influxd(stack);
                // The shell that holds the pipe first, or it would see the pipe close and stop influxd.
                ProcessHandle tether = influxd.parent().orElseThrow();
                tether.children().filter(other -> !other.equals(influxd)).forEach(LocalFaults::kill);
                Stream.of(stack, tether).forEach(ProcessHandle::destroyForcibly);
                kill(stack);
                FaultRun.require(alive(influxd), "influxd outlives its tether");
                up();
                FaultRun.require(!alive(influxd), "up ends the orphan");
            }
            case UNREADABLE_RECORD ->
                sendJunk(
                        before,
                        List.of(Topic.TELEMETRY, Topic.RUNS, Topic.FINDINGS).get(random.nextInt(3)),
                        random);
            default -> throw new IllegalArgumentException(fault.label());
        }
    }

    String up() {
        return site.run("up", "--detach");
    }

    /**
     * The jobs' checkpoints then lie past the end of the log, and new runs take the offsets that were cut off. If the
     * metadata log is cut too, the broker may forget its topics, which is a different fault and easier to notice.
     */
    private void cutSegments(Fault fault, ProcessHandle stack, double shareKept, boolean metadataToo)
            throws IOException {
        auditor.auditEndedRuns("before " + fault.label());
        recordRunsWithAFinding(RUNS_AROUND_A_CUT);
        awaitCheckpoint();
        kill(stack);
        try (Stream<Path> files = Files.walk(site.stackFolder().resolve("kafka"))) {
            for (Path segment :
                    files.filter(file -> file.toString().endsWith(".log")).toList()) {
                if (metadataToo || !segment.toString().contains("__cluster_metadata")) {
                    truncate(segment, shareKept);
                }
            }
        }
        recordRunsWithAFinding(RUNS_AROUND_A_CUT);
        up();
        auditor.auditEndedRuns("after " + fault.label());
    }

    /** The ledger is deleted or cut in half while alerts wait for the receiver. */
    private void loseLedger(ProcessHandle stack, boolean deleted) throws IOException {
        site.webhookAway = true;
        try {
            recordRunsWithAFinding(1);
            awaitCheckpoint();
            kill(stack);
        } finally {
            site.webhookAway = false;
        }
        Path ledger = site.home.resolve("alerts/webhook.json");
        if (deleted) {
            Files.delete(ledger);
        } else {
            truncate(ledger, 0.5);
        }
        up();
        auditor.auditEndedRuns("after " + Fault.LEDGER_LOST.label());
    }

    private void recordRunsWithAFinding(int count) throws IOException {
        List<Load.Run> runs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            runs.add(load.startMadeUp(site, "made-up", 60, 1));
        }
        runs.forEach(Load.Run::awaitEnd);
    }

    private void awaitCheckpoint() {
        try (Cluster cluster = new Cluster(site.pipeline().orElseThrow())) {
            Site.await("the spike job has a checkpoint", cluster.caughtUpToNow(Group.SPIKE_JOB));
        }
    }

    private static void truncate(Path file, double shareKept) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate((long) (channel.size() * shareKept));
        }
    }

    private void sendJunk(StackAddress stack, Topic topic, Random random) {
        String junk = "junk " + random.nextInt(1_000_000);
        Sender.send(
                        new KafkaSettings(stack.kafka()),
                        Flux.just(new ProducerRecord<>(topic.topicName(), junk.getBytes(UTF_8))))
                .blockLast();
        Site.await(
                "status shows the rejection",
                () -> site.json("status").findValuesAsText("content").contains(junk));
    }

    private static ProcessHandle influxd(ProcessHandle stack) {
        return stack.descendants()
                .filter(process -> process.info().command().orElse("").endsWith("influxd"))
                .findFirst()
                .orElseThrow();
    }

    private static void kill(ProcessHandle process) {
        process.destroyForcibly();
        // Its command is gone before its last thread is, and with that thread go its locks and ports.
        Site.await("a killed process is gone", () -> !alive(process) && threads(process) <= 1);
    }

    private static int threads(ProcessHandle process) {
        return requireNonNullElse(new File("/proc/" + process.pid() + "/task").list(), new String[0]).length;
    }

    private static boolean alive(ProcessHandle process) {
        return process.info().command().isPresent();
    }
}

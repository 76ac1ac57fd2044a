package dev.pgtremor.benchmarks.faults;

import dev.pgtremor.infra.Broker;
import dev.pgtremor.infra.FlinkRest;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.testbed.FlinkProcesses;
import dev.pgtremor.testbed.InfluxProcess;
import dev.pgtremor.testbed.Web;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A pipeline of separate services, and its faults. Each returns once all that an operator would do is done. */
final class ClusterFaults implements AutoCloseable {
    private static final Influx.Login ADMIN = new Influx.Login("admin", "throwaway");

    /** InfluxDB's first outages last this long, and the others are short. */
    private static final Duration LONG_OUTAGE = Duration.ofMinutes(2);

    private static final Duration SHORT_OUTAGE = Duration.ofSeconds(10);

    private final Site site;
    private final Path kafkaData;
    private final int kafkaPort = Ports.anyFree();
    private final FlinkProcesses flink;
    private final InfluxProcess influxdb;
    private final DecliningProxy proxy;
    private final Deque<Tethered> taskManagers = new ArrayDeque<>();
    private int longOutagesLeft;
    private Broker broker;
    private Tethered jobManager;
    private Tethered influxd;
    private Tethered sinks;

    ClusterFaults(Site site, Path folder, Path influxdProgram, int longOutages) throws Exception {
        this.site = site;
        longOutagesLeft = longOutages;
        kafkaData = folder.resolve("kafka");
        flink = new FlinkProcesses(
                folder.resolve("flink"),
                Site.APP.resolve("lib"),
                List.of(
                        "taskmanager.numberOfTaskSlots: 2",
                        "execution.checkpointing.dir: "
                                + folder.resolve("checkpoints").toUri()));
        jobManager = flink.jobManager();
        taskManagers.addAll(List.of(flink.taskManager(), flink.taskManager()));
        broker = Broker.start(kafkaData, kafkaPort, Map.of());
        influxdb = new InfluxProcess(influxdProgram, folder.resolve("influxdb"));
        influxd = influxdb.start();
        influxdb.setUp(ADMIN, Map.of());
        proxy = new DecliningProxy(influxdb.url());
        site.variables.putAll(Map.of(
                "PGTREMOR_KAFKA", Ports.LOOPBACK + ":" + kafkaPort,
                "PGTREMOR_FLINK", flink.url(),
                "PGTREMOR_INFLUXDB", influxdb.url(),
                "PGTREMOR_INFLUXDB_USER", ADMIN.user(),
                "PGTREMOR_INFLUXDB_PASSWORD", ADMIN.password()));
        sinks = sinks();
        flink.awaitTaskManagers(2);
        submit();
    }

    Influx reader() {
        return new Influx(influxdb.url(), ADMIN);
    }

    void inject(Fault fault) throws Exception {
        switch (fault) {
            case TASKMANAGER_KILLED -> {
                taskManagers.removeFirst().close();
                taskManagers.add(flink.taskManager());
                // A job that is restarting already will not be seen to stop.
                Waiting.until(Duration.ofSeconds(25), () -> !jobsRun());
                flink.awaitTaskManagers(2);
                Site.await("the jobs run again", this::jobsRun);
            }
            case JOBMANAGER_KILLED -> restartJobManager();
            case SINKS_KILLED -> {
                sinks.close();
                sinks = sinks();
            }
            case CLUSTER_KAFKA_WIPED -> {
                broker.close();
                Folders.remove(kafkaData);
                broker = Broker.start(kafkaData, kafkaPort, Map.of());
                submit("--restart");
                site.json("publish");
            }
            case INFLUXDB_AWAY -> {
                influxd.close();
                Site.pause(longOutagesLeft-- > 0 ? LONG_OUTAGE : SHORT_OUTAGE);
                influxd = influxdb.start();
            }
            default -> proxy.declineAWhile(Integer.parseInt(fault.name().replaceFirst("\\D+", "")));
        }
    }

    @Override
    public void close() {
        sinks.close();
        taskManagers.forEach(Tethered::close);
        jobManager.close();
        proxy.close();
        influxd.close();
        broker.close();
    }

    /** It forgets the jobs. They are then submitted twice at once. */
    private void restartJobManager() {
        Site.await("each job has a checkpoint", () -> Stream.of(Jobs.values()).allMatch(this::checkpointed));
        jobManager.close();
        jobManager = flink.jobManager();
        flink.awaitTaskManagers(2);
        CompletableFuture<String> rival = CompletableFuture.supplyAsync(this::submit, task -> new Thread(task).start());
        String said = submit() + rival.join();
        for (Jobs job : Jobs.values()) {
            FaultRun.require(
                    new FlinkRest(URI.create(flink.url())).jobs(job.jobName()).size() == 1,
                    job.jobName() + " is submitted once");
            FaultRun.require(
                    said.lines().anyMatch(line -> line.startsWith(job.jobName()) && line.contains("/chk-")),
                    job.jobName() + " resumes from its checkpoint");
        }
    }

    private boolean checkpointed(Jobs job) {
        String id = new FlinkRest(URI.create(flink.url()))
                .present(job.jobName())
                .orElseThrow()
                .id();
        try {
            return Web.get(flink.url() + "/jobs/" + id + "/checkpoints").contains("\"status\":\"COMPLETED\"");
        } catch (IOException starting) {
            return false;
        }
    }

    private boolean jobsRun() {
        FlinkRest rest = new FlinkRest(URI.create(flink.url()));
        return Stream.of(Jobs.values())
                .allMatch(job -> rest.present(job.jobName())
                        .filter(FlinkRest.Job::running)
                        .isPresent());
    }

    private String submit(String... options) {
        return site.run(Stream.concat(Stream.of("serve", "jobs", "--parallelism", "2"), Stream.of(options))
                .toArray(String[]::new));
    }

    /** It does not start without Kafka, so it is tried until it does, as a service manager would. */
    private Tethered sinks() throws IOException {
        Path log = site.home.resolve("sinks.log");
        while (true) {
            int health = Ports.anyFree();
            ProcessBuilder command = site.command("serve", "sinks");
            command.environment()
                    .putAll(Map.of("PGTREMOR_INFLUXDB", proxy.url(), "PGTREMOR_HEALTH_PORT", String.valueOf(health)));
            Tethered started = Tethered.start(command, "KILL", log, null);
            Site.await("the sinks start or give up", () -> !started.alive() || healthy(health));
            if (started.alive()) {
                return started;
            }
            Site.pause(Duration.ofSeconds(5));
        }
    }

    private static boolean healthy(int port) {
        try {
            return Web.get("http://" + Ports.LOOPBACK + ":" + port + "/health").startsWith("ok");
        } catch (IOException notYet) {
            return false;
        }
    }
}

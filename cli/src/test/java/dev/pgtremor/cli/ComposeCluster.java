package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.infra.FlinkRest;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.testbed.FlinkProcesses;
import dev.pgtremor.testbed.InfluxProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The services of docker-compose.yml as processes on loopback: a broker that demands TLS and SASL, a JobManager, a
 * TaskManager, and an InfluxDB with users.
 */
final class ComposeCluster implements AutoCloseable {
    final FlinkProcesses flink;
    final GuardedBroker broker;

    /** InfluxDB, as the user who may only read. */
    final Influx influx;

    private final Path folder;
    private final InfluxProcess influxdb;
    private final int healthPort = TestPorts.next();
    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private Tethered jobManager;
    private Tethered taskManager;
    private Tethered influxd;

    ComposeCluster(Path folder) throws Exception {
        this.folder = folder;
        String properties = ComposeFile.environment(ComposeFile.service("jobmanager"))
                .get("FLINK_PROPERTIES")
                .replace("/var/lib", folder.toString());
        // One TaskManager has the slots of two, since each takes many seconds to start.
        flink = new FlinkProcesses(
                folder.resolve("flink"),
                Product.LAUNCHER.resolveSibling("../lib"),
                Stream.concat(properties.lines(), Stream.of("taskmanager.numberOfTaskSlots: 4"))
                        .toList());
        jobManager = own(flink.jobManager());
        taskManager = own(flink.taskManager());
        broker = own(new GuardedBroker(folder.resolve("kafka")));
        influxdb = new InfluxProcess(Shared.influxd(), folder.resolve("influxdb"));
        startInfluxDb();
        Programs.run(ComposeFile.script("influxdb-users", "/entrypoint", Map.of("INFLUXDB_URL", influxdb.url())))
                .orFail("make InfluxDB's users");
        Map<String, String> grafana = ComposeFile.environment(ComposeFile.service("grafana"));
        influx = own(new Influx(
                influxdb.url(),
                new Influx.Login(grafana.get("INFLUXDB_READ_USER"), grafana.get("INFLUXDB_READ_USER_PASSWORD"))));
    }

    /** Starts a service with its own command and variables. Only addresses are changed, and Kafka's login is added. */
    Product.Started start(String name, Map<String, String> overrides, String... options) throws IOException {
        JsonNode service = ComposeFile.service(name);
        Product product = new Product(Files.createDirectories(folder.resolve(name)));
        product.file("config.yaml", Files.readString(ComposeFile.ROOT.resolve("infra/config.yaml")));
        product.environment.putAll(ComposeFile.environment(service));
        assertThat(product.environment).containsEntry("PGTREMOR_KAFKA", "kafka:19092");
        product.environment.replaceAll((variable, value) ->
                value.replace("http://jobmanager:8081", flink.url()).replace("http://influxdb:8086", influxdb.url()));
        product.environment.putAll(broker.variables());
        product.environment.put("PGTREMOR_HEALTH_PORT", String.valueOf(healthPort));
        product.environment.putAll(overrides);
        Product.Started command = product.start(Product.words(ComposeFile.words(service.get("command")), options));
        started.push(command.process()::destroyForcibly);
        return command;
    }

    /** A user's home on a benchmark host. */
    Product client(Path home) {
        Product client = new Product(home);
        client.environment.putAll(broker.variables());
        client.environment.put("PGTREMOR_FLINK", flink.url());
        return client;
    }

    /** The address that the health check of the sinks asks. */
    String healthUrl() throws IOException {
        JsonNode sinks = ComposeFile.service("sinks");
        return sinks.at("/healthcheck/test/5")
                .asText()
                .replace(ComposeFile.environment(sinks).get("PGTREMOR_HEALTH_PORT"), String.valueOf(healthPort));
    }

    String flinksLogs() throws IOException {
        return Files.readString(folder.resolve("flink/jobmanager.log"))
                + Files.readString(folder.resolve("flink/taskmanagers.log"));
    }

    void awaitRunningJobs() {
        FlinkRest rest = new FlinkRest(URI.create(flink.url()));
        Product.eventually()
                .until(() -> Stream.of(Jobs.values())
                        .allMatch(
                                job -> rest.present(job.jobName()).orElseThrow().running()));
    }

    void killAndReplaceTheTaskManager() {
        taskManager.close();
        taskManager = own(flink.taskManager());
    }

    /** As in a reboot, the new JobManager knows nothing of the jobs. */
    void killAndReplaceAllOfFlink() {
        jobManager.close();
        jobManager = own(flink.jobManager());
        killAndReplaceTheTaskManager();
    }

    /** A command of the service job-watch, such as its /entrypoint, as a plain process. */
    ProcessBuilder jobWatch(String pointer) throws IOException {
        Map<String, String> variables = new HashMap<>(broker.variables());
        variables.put("PGTREMOR_FLINK", flink.url());
        variables.put("PGTREMOR_HOME", folder.resolve("job-watch").toString());
        variables.put("PATH", Product.LAUNCHER.getParent() + ":" + System.getenv("PATH"));
        variables.put("JOB_WATCH_SECONDS", "0.5");
        return ComposeFile.script("job-watch", pointer, variables);
    }

    void killInfluxDb() {
        influxd.close();
    }

    void startInfluxDb() {
        influxd = own(influxdb.start());
    }

    @Override
    public void close() throws Exception {
        while (!started.isEmpty()) {
            started.pop().close();
        }
    }

    private <T extends AutoCloseable> T own(T service) {
        started.push(service);
        return service;
    }
}

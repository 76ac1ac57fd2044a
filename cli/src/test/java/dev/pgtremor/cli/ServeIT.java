package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.infra.FlinkCluster;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.infra.LoneBroker;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The services of docker-compose.yml as processes on loopback: a broker, a JobManager, a TaskManager and an InfluxDB with users. */
class ServeIT {
    private static final String TASK_MEMORY =
            "task.heap.size: 256m,task.off-heap.size: 0,managed.size: 0,network.min: 16m,network.max: 16m,framework.heap.size: 128m,framework.off-heap.size: 128m,jvm-metaspace.size: 256m,jvm-overhead.min: 192m,jvm-overhead.max: 192m";

    private final Map<String, Integer> ports = Stream.of(
                    "kafka:19092", "jobmanager:8081", "influxdb:8086", "rpc", "health")
            .collect(Collectors.toMap(name -> name, name -> Ports.anyFree()));

    @TempDir
    Path home;

    @Test
    void aRunGoesThroughASeparateFlinkIntoAnInfluxDbThatDemandsAPassword() throws Exception {
        Map<String, String> users = ComposeFile.environment(ComposeFile.service("influxdb"));
        try (AutoCloseable broker = LoneBroker.start(home.resolve("kafka"), ports.get("kafka:19092"));
                Tethered jobManager = flink("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
                Tethered taskManager = flink("org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
                Tethered influxd = influxd(users);
                Influx reader = new Influx(
                        influxUrl(),
                        new Influx.Login(users.get("INFLUXDB_READ_USER"), users.get("INFLUXDB_READ_USER_PASSWORD")))) {
            Product.Started refused = asCompose("sinks", Map.of("PGTREMOR_INFLUXDB_PASSWORD", "hunter2"));
            assertThat(refused.exitStatus()).isEqualTo(4);
            assertThat(refused.err())
                    .contains("401", "PGTREMOR_INFLUXDB_PASSWORD")
                    .doesNotContain("hunter2");
            await().atMost(Product.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> get("http://127.0.0.1:" + ports.get("jobmanager:8081") + "/taskmanagers")
                            .contains("slotsNumber"));

            Product.Started sinks = asCompose("sinks", Map.of());
            try {
                assertThat(asCompose("jobs", Map.of()).succeeds().out())
                        .contains("pgtremor-spikes runs", "pgtremor-fluctuation runs");
                assertThat(asCompose("jobs", Map.of()).succeeds().out()).doesNotContain(" runs ");
                String health = ComposeFile.service("sinks")
                        .at("/healthcheck/test/5")
                        .asText()
                        .replace(
                                ComposeFile.environment(ComposeFile.service("sinks"))
                                        .get("PGTREMOR_HEALTH_PORT"),
                                ports.get("health").toString());
                assertThat(get(health)).isEqualTo("ok\n");

                assertOneRunArrives(reader);

                influxd.close();
                assertThatThrownBy(() -> get(health)).hasMessageContaining("503");
            } finally {
                sinks.process().destroy();
            }
            sinks.succeeds();
        }
    }

    private void assertOneRunArrives(Influx reader) throws IOException {
        Product client = new Product(home);
        client.environment.put("PGTREMOR_KAFKA", "127.0.0.1:" + ports.get("kafka:19092"));
        client.fed(Recordings.text("faults/select-faults.log"), "run", "-").succeeds();
        client.awaitNoLag();

        assertThat(Stream.of("progress", "findings", "runs", "\"series\"")
                        .map(measurement ->
                                reader.query("SELECT * FROM " + measurement).size()))
                .containsExactly(75, 4, 1, 1);
    }

    /** With the service's own command and variables. Only hosts and ports are changed. */
    private Product.Started asCompose(String name, Map<String, String> overrides) throws IOException {
        JsonNode service = ComposeFile.service(name);
        Product product = new Product(Files.createDirectories(home.resolve(name)));
        Files.copy(
                ComposeFile.ROOT.resolve("infra/config.yaml"),
                product.home.resolve("config.yaml"),
                StandardCopyOption.REPLACE_EXISTING);
        product.environment.putAll(ComposeFile.environment(service));
        ports.forEach((address, port) -> product.environment.replaceAll(
                (variable, value) -> variable.startsWith("PGTREMOR_") && address.contains(":")
                        ? value.replace(address, "127.0.0.1:" + port)
                        : value));
        product.environment.put("PGTREMOR_HEALTH_PORT", ports.get("health").toString());
        product.environment.putAll(overrides);
        return product.start(ComposeFile.words(service.get("command")).toArray(String[]::new));
    }

    /** With no more on its class path than a stock Flink has, so that the jobs must bring their own libraries. */
    private Tethered flink(String main) throws IOException {
        List<String> settings = new ArrayList<>(ComposeFile.environment(ComposeFile.service("jobmanager"))
                .get("FLINK_PROPERTIES")
                .replace(": jobmanager", ": 127.0.0.1")
                .replace("/var/lib", home.toString())
                .lines()
                .toList());
        Stream.of(
                        "jobmanager.bind-host",
                        "taskmanager.bind-host",
                        "taskmanager.host",
                        "rest.address",
                        "rest.bind-address")
                .forEach(key -> settings.add(key + ": 127.0.0.1"));
        Stream.of(TASK_MEMORY.split(",")).forEach(setting -> settings.add("taskmanager.memory." + setting));
        settings.addAll(List.of(
                "taskmanager.cpu.cores: 1",
                "jobmanager.rpc.port: " + ports.get("rpc"),
                "rest.port: " + ports.get("jobmanager:8081"),
                "io.tmp.dirs: " + home,
                "web.tmpdir: " + home));
        Path config = Files.createDirectories(home.resolve(main));
        Files.write(config.resolve("config.yaml"), settings);
        Path lib = Path.of(System.getProperty("pgtremor.launcher")).resolveSibling("../lib");
        String classPath = Stream.of(lib, lib.resolve("stack"))
                .flatMap(folder -> Folders.list(folder).stream())
                .filter(jar -> !FlinkCluster.shipped(jar)
                        && !jar.getFileName().toString().matches("(kafka|pgtremor|reactor|jackson).*|stack"))
                .map(Path::toString)
                .collect(joining(":"));
        return Tethered.start(
                new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "-cp",
                        classPath,
                        main,
                        "--configDir",
                        config.toString()),
                "KILL",
                Path.of("target", main + ".log"),
                null);
    }

    /** With the users that the image would make from the service's variables. */
    private Tethered influxd(Map<String, String> users) throws IOException {
        Settings settings = Settings.load();
        ProcessBuilder command = new ProcessBuilder(
                        Influxd.find(settings.influxd(), new ToolCache(settings.toolCache(), note -> {}))
                                .toString(),
                        "run",
                        "-config",
                        "influxdb.conf")
                .directory(home.toFile());
        Files.writeString(
                home.resolve("influxdb.conf"),
                "reporting-disabled=true\nreporting-enabled=false\nbind-address='127.0.0.1:0'\n[meta]\ndir='meta'\n[data]\ndir='data'\nwal-dir='wal'\n[http]\nauth-enabled="
                        + users.get("INFLUXDB_HTTP_AUTH_ENABLED") + "\nbind-address='127.0.0.1:"
                        + ports.get("influxdb:8086") + "'\n");
        Tethered influxd = Tethered.start(command, "TERM", home.resolve("influxd.log"), null);
        String admin =
                "/query?u=" + users.get("INFLUXDB_ADMIN_USER") + "&p=" + users.get("INFLUXDB_ADMIN_PASSWORD") + "&q=";
        List<String> statements = new ArrayList<>(List.of(
                "CREATE USER admin WITH PASSWORD '" + users.get("INFLUXDB_ADMIN_PASSWORD") + "' WITH ALL PRIVILEGES",
                "CREATE DATABASE " + users.get("INFLUXDB_DB")));
        for (String right : List.of("READ", "WRITE")) {
            String user = users.get("INFLUXDB_" + right + "_USER");
            statements.add(
                    "CREATE USER " + user + " WITH PASSWORD '" + users.get("INFLUXDB_" + right + "_USER_PASSWORD")
                            + "'; GRANT " + right + " ON " + users.get("INFLUXDB_DB") + " TO " + user);
        }
        await().atMost(Product.PATIENCE)
                .ignoreExceptions()
                .until(() -> get(influxUrl() + "/ping").isEmpty());
        for (String statement : statements) {
            assertThat(get(influxUrl() + admin + URLEncoder.encode(statement, UTF_8)))
                    .doesNotContain("error");
        }
        return influxd;
    }

    private String influxUrl() {
        return "http://127.0.0.1:" + ports.get("influxdb:8086");
    }

    private static String get(String url) throws IOException {
        try (InputStream in = URI.create(url).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}

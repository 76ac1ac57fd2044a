package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.ToolCache;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** No Docker engine is needed for any of this, and none of it starts a container. */
class ComposeFileTest {
    @TempDir
    Path project;

    @Test
    void composeAcceptsItWithoutAnEnvFile() throws IOException {
        assertThat(resolved(Map.of()).at("/kafka/ports/0/published").asText()).isEqualTo("9092");
    }

    @Test
    void theVariablesThatReceiversNameReachTheSinksAndTheAdministratorsPasswordsDoNot() throws IOException {
        assertThat(sinksVariables(Map.of("SLACK_WEBHOOK", "from the shell")))
                .containsEntry("SLACK_WEBHOOK", "from the shell");

        Files.writeString(project.resolve(".env"), """
                SLACK_WEBHOOK=from-the-file
                CI_HOOK=any-other-name
                INFLUXDB_ADMIN_PASSWORD=hunter2
                GRAFANA_ADMIN_PASSWORD=hunter2
                """);

        assertThat(sinksVariables(Map.of()))
                .containsEntry("SLACK_WEBHOOK", "from-the-file")
                .containsEntry("CI_HOOK", "any-other-name")
                .doesNotContainValue("hunter2");
        assertThat(ComposeFile.words(ComposeFile.service("sinks").path("extra_hosts")))
                .contains("host.docker.internal:host-gateway");
    }

    @Test
    void everyPortCanBeMovedAndWhatNamesItFollows() throws IOException {
        JsonNode services = resolved(
                Map.of("KAFKA_PORT", "1001", "FLINK_PORT", "1002", "INFLUXDB_PORT", "1003", "GRAFANA_PORT", "1004"));

        assertThat(services.findValuesAsText("published")).containsExactlyInAnyOrder("1001", "1002", "1003", "1004");
        assertThat(services.at("/kafka/environment/KAFKA_ADVERTISED_LISTENERS").asText())
                .endsWith("OUTSIDE://127.0.0.1:1001");
        assertThat(services.at("/sinks/environment/PGTREMOR_GRAFANA").asText()).endsWith(":1004");
    }

    @Test
    void healthChecksWorkOnEngine20AndNoticeALateStart() throws IOException {
        assertThat(ComposeFile.yaml("docker-compose.yml").get("services").findValues("healthcheck"))
                .isNotEmpty()
                .allSatisfy(check -> {
                    assertThat(check.has("start_interval"))
                            .as("needs Engine 25")
                            .isFalse();
                    assertThat(check.get("interval").asText()).matches("\\ds");
                    assertThat(check.get("start_period").asText()).isEqualTo("10m");
                });
    }

    @Test
    void kafkasHealthCheckPassesOnlyWhileItsPortIsOpen() throws IOException {
        ProcessBuilder check = ComposeFile.script("kafka", "/healthcheck/test", Map.of());
        try (ServerSocket broker = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(check.command()).anyMatch(word -> word.contains("kafka/19092"));
            check.command().replaceAll(word -> word.replace("kafka/19092", "127.0.0.1/" + broker.getLocalPort()));
            assertThat(Programs.run(check).exitStatus()).isZero();
        }
        assertThat(Programs.run(check).exitStatus()).isNotZero();
    }

    @Test
    void influxDbHasNoLimitOnRunsAndFindings() throws IOException {
        Settings settings = new Settings(System.getenv());
        Path influxd = Influxd.find(settings.influxd(), new ToolCache(settings.toolCache(), note -> {}));
        ProcessBuilder printSettings = new ProcessBuilder(influxd.toString(), "config", "-config", "/dev/null");
        printSettings.environment().putAll(ComposeFile.environment(ComposeFile.service("influxdb")));

        assertThat(Programs.run(printSettings).output())
                .contains("max-values-per-tag = 0", "max-series-per-database = 0", "auth-enabled = true");
    }

    @Test
    void theManualLowersGrafanasLeastRefreshIntervalBeforeTheImport() throws IOException {
        String refresh = new ObjectMapper()
                .readTree(read("dashboards/grafana/live.json"))
                .get("refresh")
                .asText();

        assertThat(read("docs/deployment.md"))
                .containsSubsequence("`min_refresh_interval = " + refresh + "`", "Import the five JSON files");
        assertThat(ComposeFile.environment(ComposeFile.service("grafana")))
                .containsEntry("GF_DASHBOARDS_MIN_REFRESH_INTERVAL", refresh);
    }

    @Test
    void itsCommandsAndVariablesAreOnesThatTheProductHas() throws IOException {
        String loop = ComposeFile.service("benchmark").at("/command/0").asText();
        List<String> run = List.of(loop.substring(loop.indexOf("pgtremor run") + "pgtremor ".length())
                .lines()
                .findFirst()
                .orElseThrow()
                .split(" "));
        for (List<String> words : List.of(
                ComposeFile.words(ComposeFile.service("jobs").get("command")),
                ComposeFile.words(ComposeFile.service("sinks").get("command")),
                run)) {
            assertThat(Main.commands().parseArgs(words.toArray(String[]::new)).asCommandLineList())
                    .last()
                    .extracting(CommandLine::<Object>getCommand)
                    .isInstanceOf(Callable.class);
        }
        assertThat(Pattern.compile("PGTREMOR_\\w+")
                        .matcher(read("docker-compose.yml") + read("infra/Dockerfile"))
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .isSubsetOf(Settings.variables());
    }

    @Test
    void whatItMountsAndBuildsExistsAndItsPortsAreOnLoopback() throws IOException {
        JsonNode file = ComposeFile.yaml("docker-compose.yml");
        for (JsonNode service : file.get("services")) {
            assertThat(ComposeFile.words(service.path("ports"))).allMatch(port -> port.startsWith("127.0.0.1:"));
            for (String volume : ComposeFile.words(service.path("volumes"))) {
                String source = volume.substring(0, volume.indexOf(':'));
                assertThat(
                                source.startsWith("./")
                                        ? Files.exists(ComposeFile.ROOT.resolve(source))
                                        : file.get("volumes").has(source))
                        .as(volume)
                        .isTrue();
            }
            if (service.has("build")) {
                assertThat(read(service.at("/build/dockerfile").asText()))
                        .containsPattern("FROM \\S+:\\d+\\.\\d\\S* AS "
                                + service.at("/build/target").asText());
            } else {
                assertThat(service.get("image").asText()).matches("\\S+:\\d+\\.\\d.*");
            }
            assertThat(service.has("healthcheck")
                            || !service.path("restart").asText().equals("unless-stopped"))
                    .as("health check of %s", service)
                    .isTrue();
        }
    }

    @Test
    void grafanaFindsTheDashboardsAndReadsAsTheReadOnlyUser() throws IOException {
        Map<String, String> grafana = ComposeFile.environment(ComposeFile.service("grafana"));
        JsonNode source =
                ComposeFile.yaml("infra/grafana/datasources/pgtremor.yaml").at("/datasources/0");
        String folder = ComposeFile.yaml("infra/grafana/dashboards/pgtremor.yaml")
                .at("/providers/0/options/path")
                .asText();
        Map<String, String> influxdb = ComposeFile.environment(ComposeFile.service("influxdb-users"));

        assertThat(Stream.of("/user", "/secureJsonData/password", "/url")
                        .map(key -> grafana.get(source.at(key).asText().substring(1))))
                .containsExactly(
                        influxdb.get("INFLUXDB_READ_USER"),
                        influxdb.get("INFLUXDB_READ_USER_PASSWORD"),
                        "http://influxdb:8086");
        assertThat(ComposeFile.words(ComposeFile.service("grafana").get("volumes")))
                .contains("./dashboards/grafana:" + folder + ":ro");
        assertThat(Path.of(grafana.get("GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH")
                        .replace(folder, "../dashboards/grafana")))
                .exists();
        for (Path dashboard : Folders.list(ComposeFile.ROOT.resolve("dashboards/grafana"))) {
            assertThat(new ObjectMapper().readTree(dashboard.toFile()).findValues("datasource"))
                    .extracting(used -> used.get("uid"))
                    .containsOnly(source.get("uid"));
        }
    }

    private static String read(String file) throws IOException {
        return Files.readString(ComposeFile.ROOT.resolve(file));
    }

    private Map<String, String> sinksVariables(Map<String, String> shell) throws IOException {
        return ComposeFile.environment(resolved(shell).get("sinks"));
    }

    /** The services as Compose itself resolves them, in a scratch project folder and with only these variables. */
    private JsonNode resolved(Map<String, String> shell) throws IOException {
        Optional<List<String>> program = Stream.of(List.of("docker", "compose"), List.of("docker-compose"))
                .filter(candidate -> compose(candidate, Map.of(), "version").exitStatus() == 0)
                .findFirst();
        Assumptions.assumeTrue(program.isPresent(), "Docker Compose is not installed");
        Files.writeString(project.resolve("docker-compose.yml"), read("docker-compose.yml"));
        Programs.Outcome config = compose(program.get(), shell, "--profile", "demo", "config", "--format", "json");
        assertThat(config.output()).as("no error and no warning").startsWith("{");
        return new ObjectMapper().readTree(config.output()).get("services");
    }

    private Programs.Outcome compose(List<String> program, Map<String, String> shell, String... arguments) {
        ProcessBuilder compose = new ProcessBuilder(
                Stream.concat(program.stream(), Stream.of(arguments)).toList());
        compose.environment().keySet().retainAll(List.of("PATH", "HOME"));
        compose.environment().putAll(shell);
        return Programs.run(compose.directory(project.toFile()));
    }
}

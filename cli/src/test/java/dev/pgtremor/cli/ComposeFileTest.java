package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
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
import picocli.CommandLine;

/** No Docker engine is needed for any of this, and none of it starts a container. */
class ComposeFileTest {
    @Test
    void composeAcceptsIt() {
        Optional<List<String>> compose = Stream.of(List.of("docker", "compose"), List.of("docker-compose"))
                .filter(program -> run(program, "version").exitStatus() == 0)
                .findFirst();
        Assumptions.assumeTrue(compose.isPresent(), "Docker Compose is not installed");

        assertThat(run(compose.get(), "--profile", "demo", "config", "--quiet")).isEqualTo(new Programs.Outcome(0, ""));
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
        Map<String, String> influxdb = ComposeFile.environment(ComposeFile.service("influxdb"));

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

    private static Programs.Outcome run(List<String> program, String... arguments) {
        return Programs.run(new ProcessBuilder(
                        Stream.concat(program.stream(), Stream.of(arguments)).toList())
                .directory(ComposeFile.ROOT.toFile()));
    }
}

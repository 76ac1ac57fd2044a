package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every query of the Grafana dashboards, on the real InfluxDB after real runs. */
@Shared.UsesStack
class DashboardsIT {
    private static final String EXPERIMENT = "it's a/b (\"c\") [1.5+]";
    private static final Pattern LINKED_FIELD = Pattern.compile("__data\\.fields\\.(\\w+)");
    private static final Pattern LINKED_DASHBOARD = Pattern.compile("/d/pgtremor-(\\w+)([^\"]*)");

    private static final Map<String, GrafanaDashboard> OPENED = new HashMap<>();

    private static Product product;
    private static Influx influx;

    /** The dashboards open on what is newest in the shared stack, so they are opened as soon as these runs are stored. */
    @BeforeAll
    static void runBenchmarks(SharedStack stack, ThrowawayServer server, @TempDir Path folder) throws IOException {
        product = stack.product(folder).on(server);
        influx = stack.influx;
        Nights.archive(folder, EXPERIMENT + " nightly");
        String nap = product.file("nap.sql", "select pg_sleep(current_setting('nap.s')::float)");
        // The last of these is an outlier, and makes its series fluctuate.
        for (String run : List.of("a 1 0.01", "b 1 0.02", "a 2 0.01", "b 2 0.02", "b 2 0.02", "b 2 0.2")) {
            String[] parts = run.split(" ");
            product.environment.put("PGOPTIONS", "-c nap.s=" + parts[2]);
            record(parts[0], server.pgbench(), "-n", "-f", nap, "-c", parts[1], "-T", "1");
        }
        product.environment.put("PGOPTIONS", "-c nap.s=0.01");
        record("a", server.pgbench(), "-n", "-f", nap, "-c4", "-T3", "-l", "--log-prefix=" + folder.resolve("log"));
        product.run("runs", "include", "last").succeeds();
        product.run("replay", folder.resolve("archives").toString(), spikesOfTwoMinutesAgo())
                .succeeds();
        product.awaitNoLag();
        for (String name : List.of("live", "runs", "compare", "findings", "history")) {
            OPENED.put(name, open(name));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"live", "runs", "compare", "findings", "history"})
    void everyQueryReturnsDataAndTheColumnsThatItsPanelNames(String name) throws IOException {
        GrafanaDashboard dashboard = dashboard(name);
        assertThat(dashboard.json.get("panels")).isNotEmpty();
        for (JsonNode panel : dashboard.json.get("panels")) {
            String title = panel.get("title").asText();
            Map<String, Object> columns = new HashMap<>(Map.of("Time", 0.0));
            for (JsonNode target : panel.get("targets")) {
                List<Map<String, Object>> rows =
                        dashboard.rows(target.get("query").asText());
                assertThat(rows).as(title).anyMatch(row -> row.size() > 1);
                rows.forEach(columns::putAll);
                assertThat(columns)
                        .as(title)
                        .containsKeys(groups(
                                Pattern.compile("\\$tag_(\\w+)"),
                                target.path("alias").asText(),
                                "Time"));
                // Only sysbench has percentiles.
                assertThat(columns)
                        .as(title)
                        .containsKeys(groups(
                                Pattern.compile(" AS \"(?!p9)([^\"]+)\""),
                                target.get("query").asText(),
                                "Time"));
            }
            assertThat(columns.keySet()).as(title).containsAll(namedColumns(panel));
            panel.at("/options/series")
                    .findValues("options")
                    .forEach(axis ->
                            assertThat(columns.get(axis.asText())).as(title).isInstanceOf(Number.class));
            assertThat(List.of(
                            panel.path("description").asText(),
                            panel.at("/fieldConfig/defaults/unit").asText()))
                    .as(title)
                    .doesNotContain("");
        }
    }

    @Test
    void theLiveDashboardOpensOnTheNewestRunAndMarksItsFinding() throws IOException {
        product.record(PipedRun.TEXT, "--experiment", "newest").succeeds();
        product.awaitNoLag();

        GrafanaDashboard live = open("live");
        assertThat(live.rows(live.json.at("/annotations/list/0/target/query").asText()))
                .hasSameSizeAs(PipedRun.FINDINGS)
                .anySatisfy(region -> {
                    assertThat(region.get("text").toString()).contains("paused");
                    assertThat((Double) region.get("timeEnd") - (Double) region.get("time"))
                            .isBetween(900.0, 3100.0);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"live", "runs", "compare", "findings", "history"})
    void linksLeadToTheOtherDashboardsAndTheirVariables(String name) throws IOException {
        Finding spike = new Finding(
                "f", 0, Finding.State.OPEN, Finding.Kind.SPIKE, "e", "v", "r", 0, 1L, 0.0, 1.0, null, null, "");
        Links links = new Links("", null);
        String text = dashboard(name).json
                + Stream.of(
                                spike,
                                Finding.acrossRuns("f", Finding.Kind.REGRESSION, "e", "v", null, ""),
                                Finding.acrossRuns(
                                        HistorySnapshot.ID_PREFIX, Finding.Kind.REGRESSION, "e", "v", null, ""),
                                Finding.acrossRuns("f", Finding.Kind.FLUCTUATION, "e", "v", null, ""))
                        .map(links::of)
                        .collect(joining("\""));
        assertThat(dashboard(name).json.get("links")).hasSize(4);
        for (MatchResult link : LINKED_DASHBOARD.matcher(text).results().toList()) {
            GrafanaDashboard target = dashboard(link.group(1));
            assertThat(target.json.get("uid").asText()).isEqualTo("pgtremor-" + link.group(1));
            assertThat(target.variableNames())
                    .containsAll(List.of(groups(Pattern.compile("var-(\\w+)="), link.group(2))));
        }
    }

    @Test
    void theJobRaisesOneRegressionForTheRevisionThatTheHistoryDashboardMarks() throws IOException {
        GrafanaDashboard history = dashboard("history");

        assertThat(history.rows(history.json.at("/panels/0/targets/0/query").asText()))
                .singleElement()
                .satisfies(change -> assertThat(change).containsEntry("revision", Nights.SLOWER));
        assertThat(influx.query("SELECT * FROM findings WHERE id =~ /^history/ AND experiment =~ /] nightly$/"))
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding).containsEntry("kind", "regression").containsEntry("state", "open"));
    }

    private static void record(String variant, String... benchmark) {
        List<String> run = List.of("run", "--experiment", EXPERIMENT, "--variant", variant, "--sample", "200ms", "--");
        product.run(Product.words(run, benchmark)).succeeds();
    }

    /** A recording with timestamps, so that its findings lie within the dashboards' time range. */
    private static String spikesOfTwoMinutesAgo() throws IOException {
        long startS = System.currentTimeMillis() / 1000 - 120;
        return product.file(
                "spikes.log",
                Pattern.compile("progress: (\\d+)")
                        .matcher(PipedRun.TEXT)
                        .replaceAll(line -> "progress: " + (startS + Long.parseLong(line.group(1)))));
    }

    private static GrafanaDashboard dashboard(String name) {
        return OPENED.get(name);
    }

    private static GrafanaDashboard open(String name) throws IOException {
        return new GrafanaDashboard(Path.of("../dashboards/grafana/" + name + ".json"), influx);
    }

    /** Those that its overrides, axes, transformations and links rely on. */
    private static Set<String> namedColumns(JsonNode panel) {
        Set<String> names = new HashSet<>(List.of(groups(LINKED_FIELD, panel.toString())));
        panel.findValues("matcher").stream()
                .filter(matcher -> matcher.get("id").asText().equals("byName"))
                .forEach(matcher -> names.add(matcher.get("options").asText()));
        names.addAll(panel.findValuesAsText("xField"));
        names.addAll(panel.path("transformations").findValuesAsText("field"));
        panel.path("transformations")
                .findValues("fields")
                .forEach(fields -> fields.forEach(field -> names.add(field.asText())));
        return names;
    }

    private static String[] groups(Pattern pattern, String text, String... more) {
        return Stream.concat(pattern.matcher(text).results().map(found -> found.group(1)), Stream.of(more))
                .toArray(String[]::new);
    }
}

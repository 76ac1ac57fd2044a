package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Makes real runs, and has the tests in dashboards/grafana-test look at them through the Grafana dashboards. */
@Shared.UsesStack
class DashboardsIT {
    private static final Path GRAFANA_TEST = Path.of("../dashboards/grafana-test");
    private static final String EXPERIMENT = "it's a/b (\"c\") [1.5+]";
    private static final String NIGHTLY = EXPERIMENT + " nightly";

    /** These labels read as numbers, and the two variants as the same one. */
    private static final String BASELINE = "17.1";

    private static final String CANDIDATE = "17.10";
    private static final String REVISION = "4e12345";

    private static Product product;

    @BeforeAll
    static void runBenchmarks(SharedStack stack, ThrowawayServer server, @TempDir Path folder)
            throws IOException, SQLException {
        product = stack.product(folder).on(server);
        String nap = product.file("nap.sql", "select pg_sleep(current_setting('nap.s')::float)");
        List<String> pgbench = List.of(server.pgbench(), "-n", "-f", nap);
        // The candidate is the baseline until the older run is replayed below, which leaves a withdrawn verdict.
        record(CANDIDATE, 0.02, pgbench, "-c1", "-T1");
        record(BASELINE, 0.01, pgbench, "-c1", "-T1");
        record(BASELINE, 0.01, pgbench, "-c2", "-T1");
        // The last of these is an outlier, and makes its series fluctuate.
        for (double napS : List.of(0.02, 0.02, 0.2)) {
            record(CANDIDATE, napS, pgbench, "-c2", "-T1");
        }
        recordWithALock(server, folder);
        product.run("runs", "include", "last").succeeds();
        product.run("runs", "note", "last", "a lock was held").succeeds();
        product.run(Product.words(labelled("replay", BASELINE), new String[] {spikesOfTwoMinutesAgo()}))
                .succeeds();
        String pauses = product.file("pauses.log", ProgressLog.pausingSince(System.currentTimeMillis() / 1000 - 100));
        product.run(Product.words(labelled("replay", BASELINE), new String[] {pauses}))
                .succeeds();
        Nights.archive(folder, NIGHTLY);
        Nights.addABadNight(folder, NIGHTLY);
        product.run("replay", folder.resolve("archives").toString()).succeeds();
        product.run("replay", "../core/src/test/resources/recordings/archives/paired-hashing")
                .succeeds();
        product.awaitNoLag();
        Product.eventually()
                .untilAsserted(() -> assertThat(stack.influx.query(
                                "SELECT current FROM verdicts WHERE experiment =~ /1[.]5[+]]$/ GROUP BY variant"))
                        .filteredOn(row -> row.get("current").equals(true))
                        .extracting(row -> row.get("variant"))
                        .containsExactly(CANDIDATE));
    }

    @Test
    void grafanasOwnLibraryShowsTheRunsAsTheyAre() {
        assertThat(GRAFANA_TEST.resolve("node_modules"))
                .as("./infra/test installs these, as does 'npm ci' in that folder")
                .isDirectory();
        ProcessBuilder node = new ProcessBuilder("node", "dashboards.test.js").directory(GRAFANA_TEST.toFile());
        node.environment()
                .putAll(Map.of(
                        "INFLUXDB_URL",
                        product.stack().influxdb(),
                        "EXPERIMENT",
                        EXPERIMENT,
                        "SLOWER_REVISION",
                        Nights.SLOWER,
                        "ALERT_LINKS",
                        alertLinks()));

        Programs.Outcome outcome = Programs.run(node);

        assertThat(outcome.exitStatus()).as(outcome::output).isZero();
        assertThat(outcome.output()).containsPattern("pass [1-9]");
    }

    @Test
    void theJobRaisesOneRegressionForTheSlowerRevision(SharedStack stack) {
        assertThat(stack.influx.query("SELECT * FROM findings WHERE id =~ /^history/ AND experiment =~ /] nightly$/"))
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding).containsEntry("kind", "regression").containsEntry("state", "open"));
    }

    /** One link of each form that an alert can carry. */
    private static String alertLinks() {
        Finding spike = new Finding(
                "f",
                0,
                Finding.State.OPEN,
                Finding.Kind.SPIKE,
                NIGHTLY,
                "master",
                "night-00",
                0,
                1L,
                0.0,
                1.0,
                null,
                null,
                "");
        return Stream.of(
                        spike,
                        Finding.acrossRuns("f", Finding.Kind.REGRESSION, EXPERIMENT, CANDIDATE, null, ""),
                        Finding.acrossRuns(
                                HistorySnapshot.ID_PREFIX, Finding.Kind.REGRESSION, NIGHTLY, "master", null, ""),
                        Finding.acrossRuns("f", Finding.Kind.FLUCTUATION, NIGHTLY, "master", null, ""))
                .map(new Links("", null)::of)
                .collect(joining(" "));
    }

    private static void record(String variant, double napS, List<String> pgbench, String... options) {
        product.environment.put("PGOPTIONS", "-c nap.s=" + napS);
        String[] benchmark = Product.words(pgbench, options);
        product.run(Product.words(labelled("run", variant), new String[] {"--sample", "200ms", "--"}, benchmark))
                .succeeds();
    }

    /** The newest run has every kind of sample. Its lock is an advisory one, so other tests' runs do not wait for it. */
    private static void recordWithALock(ThrowawayServer server, Path folder) throws IOException, SQLException {
        product.environment.put("PGOPTIONS", "-c log_lock_waits=on -c deadlock_timeout=100ms");
        String script = product.file("lock.sql", "select pg_advisory_xact_lock_shared(77), pg_sleep(0.01)");
        try (Connection blocker = Database.of(Map.of(), server.environment()).connect("blocker");
                Statement statement = blocker.createStatement()) {
            blocker.setNetworkTimeout(Runnable::run, 0);
            Product.Started run = product.start(Product.words(
                    labelled("run", BASELINE),
                    new String[] {
                        "--sample", "200ms", "--server-log", server.log().toString(), "--"
                    },
                    server.pgbench(),
                    "-n",
                    "-f",
                    script,
                    "-c4",
                    "-P1",
                    "-T9",
                    "-l",
                    "--log-prefix=" + folder.resolve("log")));
            Product.eventually().until(() -> PipedRun.tpsIn(run.err()).size() >= 4);
            statement.execute("select pg_advisory_xact_lock(77), pg_sleep(2.1)");
            run.succeeds();
        }
    }

    private static List<String> labelled(String command, String variant) {
        return List.of(command, "--experiment", EXPERIMENT, "--variant", variant, "--revision", REVISION);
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
}

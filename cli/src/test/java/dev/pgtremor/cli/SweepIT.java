package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole sweeps on real servers, with runs of a second. */
@Shared.UsesPostgres
class SweepIT {
    private final Product product;

    SweepIT(ThrowawayServer server, @TempDir Path home) {
        product = new Product(home).on(server);
        product.environment.put("CLIENT", server.pgbench());
    }

    @Test
    void aSweepThatIsKilledHalfWayResumesAndLosesOrRepeatsNoRun() throws IOException {
        String plan = plan("""
                experiment: protocol
                client: ${CLIENT}
                pgbench: [-S, -R, 500]
                duration: 1s
                repeats: 3
                metric: p99
                grid: {clients: 2, note: "$(touch spliced); 'x'"}
                before_run: [echo "$PGTREMOR_VARIANT $PGTREMOR_REPEAT $PGTREMOR_PARAM_NOTE" >> hooks.txt]
                variants:
                  prepared: {pgbench: [-M, prepared]}
                  simple: {pgbench: [-M, simple]}
                """);
        JsonNode schedule = product.run("sweep", plan, "--dry-run", "--json")
                .succeeds()
                .json()
                .get("schedule");
        Product.Started killed = product.start("sweep", "plan.yaml");
        ArchiveStore store = new ArchiveStore(product.home);
        eventually().until(() -> store.archives().size() == 4);
        killed.process().destroyForcibly();
        killed.exitStatus();
        List<String> finished =
                store.archives().stream().limit(3).map(ArchiveStore::nameOf).toList();

        Product.Started resumed = product.start("sweep", "plan.yaml", "--json");
        JsonNode result = resumed.json();

        assertThat(resumed.err()).contains("resuming after", "run 6 of 6").doesNotContain("run 3 of 6");
        assertThat(slots(result.get("runs"))).hasSize(6).isEqualTo(slots(schedule));
        assertThat(result.get("runs").findValuesAsText("id")).containsAll(finished);
        assertThat(product.run("runs", "--json").json().get("runs"))
                .filteredOn(run -> run.get("status").asText().equals("complete"))
                .extracting(run -> run.get("id").asText())
                .containsExactlyInAnyOrderElementsOf(result.get("runs").findValuesAsText("id"));
        assertThat(result.get("metric").asText()).isEqualTo("p99");
        assertThat(result.get("change_pct").isNumber()).isTrue();
        assertThat(store.archives().get(0)).content().contains("\"criteria\":{\"metric\":\"p99\"");
        String[] sides = {"--baseline", "protocol/prepared", "--candidate", "protocol/simple", "--json"};
        JsonNode compared =
                product.run(Product.words(List.of("compare"), sides)).json();
        JsonNode byTps = product.run(Product.words(List.of("compare"), sides, "--metric", "tps"))
                .json();
        assertThat(compared.get("metric").asText()).isEqualTo("p99");
        assertThat(byTps.get("metric").asText()).isEqualTo("tps");
        assertThat(Files.readAllLines(product.home.resolve("hooks.txt")).stream()
                        .distinct())
                .containsExactlyElementsOf(slots(schedule).stream()
                        .map(slot -> slot + " $(touch spliced); 'x'")
                        .toList());
        assertThat(product.home.resolve("spliced")).doesNotExist();
        assertThat(Path.of(result.get("report").asText())).content().contains(finished.get(0));
    }

    @Test
    void aCrashOfOurOwnServerIsRecordedWithItsLogAndTheSweepGoesOn(@TempDir Path data) throws IOException {
        // Under root the server runs as nobody, who must be able to enter.
        Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(data.resolve("mine.txt"), "not the sweep's");
        product.environment.put("DATA", data.toString());
        Files.writeString(
                product.home.resolve("fragile.sql"),
                "copy (select 1) to program 'cat; if [ -e crash ]; then rm crash; kill -9 $PPID; fi' ;");
        plan("""
                experiment: crash
                install: auto
                data_dir: ${DATA}
                duration: 1s
                warmup: 0
                repeats: 2
                grid: {script: fragile.sql, idle_connections: 5, mostly_idle_connections: 3}
                setup: [vacuum_freeze]
                before_run: [prewarm, checkpoint, head -1 "$PGDATA/postmaster.pid" >> postmasters.txt]
                variants:
                  master:
                  patched:
                    wrapper: [env, PGAPPNAME=wrapped]
                    settings: {work_mem: 7MB}
                    before_run:
                      - sql: copy (select 1) to program 'cat; test "$PGAPPNAME" = wrapped'
                      - run: if [ $PGTREMOR_REPEAT = 1 ]; then touch "$PGDATA/crash"; fi
                """);

        Product.Started sweep = product.start("sweep", "plan.yaml", "--json");

        assertThat(sweep.exitStatus()).as(sweep::err).isEqualTo(3);
        JsonNode result = sweep.json();
        List<String> statuses = result.get("runs").findValuesAsText("status");
        assertThat(statuses).containsExactlyInAnyOrder("aborted", "complete", "complete", "complete");
        assertThat(result.at("/candidate/failed").asInt()).isOne();
        assertThat(result.get("differences").toString()).contains("work_mem");
        assertThat(Files.readAllLines(product.home.resolve("postmasters.txt")))
                .hasSize(4)
                .doesNotHaveDuplicates();
        ArchiveStore store = new ArchiveStore(product.home);
        List<String> ids = result.get("runs").findValuesAsText("id");
        assertThat(List.of(
                        sweep.err(),
                        Files.readString(
                                store.find(ids.get(statuses.indexOf("aborted"))).orElseThrow())))
                .allSatisfy(text -> assertThat(text).containsPattern("server log: .*terminated by signal 9"));
        assertThat(store.find(ids.get(statuses.indexOf("aborted"))).orElseThrow())
                .content()
                .containsPattern("\"type\":\"server_log\".*terminated by signal 9");
        assertThat(Folders.list(data)).containsExactly(data.resolve("mine.txt"));
    }

    @Test
    void aRunThatLostItsBackgroundConnectionsHasFailed() throws IOException {
        Files.writeString(
                product.home.resolve("evict.sql"),
                "select pg_terminate_backend(pid) from pg_stat_activity where application_name like 'pgtremor-background%'");
        plan("""
                {experiment: idle, client: "${CLIENT}", duration: 1s, repeats: 1,
                 grid: {script: evict.sql, idle_connections: 4}, variants: {only: {}}}
                """);

        Product.Started sweep = product.start("sweep", "plan.yaml");

        assertThat(sweep.exitStatus()).isEqualTo(4);
        assertThat(sweep.err()).contains("FAILED", "the server has 0 of the 4 background connections");
    }

    @Test
    void aMissingInstallationAndMissingTablesWarnInADryRunAndStopASweepBeforeAnythingRuns() throws IOException {
        String plan = plan("""
                experiment: missing
                client: ${CLIENT}
                duration: 30s
                repeats: 2
                variants:
                  empty: {db: dbname=template1}
                  absent: {install: nowhere}
                """);

        Product.Output dry = product.run("sweep", plan, "--dry-run");
        Product.Output real = product.run("sweep", plan);

        assertThat(dry.succeeds().out()).contains("4 runs of 30 s");
        assertThat(real.exitStatus()).isEqualTo(2);
        assertThat(List.of(dry.err(), real.err()))
                .allSatisfy(text ->
                        assertThat(text).contains("has no pgbench tables", "the installation of absent is missing"));
        assertThat(new ArchiveStore(product.home).archives()).isEmpty();
    }

    @Test
    void sysbenchIsSweptAndAnInconclusiveVerdictFailsWhenAskedTo() throws IOException {
        assumeTrue(Programs.onPath("sysbench").isPresent(), "sysbench is not installed");
        String plan = plan("""
        experiment: sysbench
        sysbench: [oltp_point_select, --table-size=100]
        duration: 1s
        repeats: 1
        grid: {clients: 2}
        setup: [init]
        variants: {a: {}, b: {}}
        confidence: 99.9999999
        """);

        Product.Output sweep = product.run("sweep", plan, "--json", "--fail-on", "inconclusive");

        assertThat(sweep.exitStatus()).as(sweep::err).isEqualTo(3);
        assertThat(sweep.json().get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(sweep.json().get("runs").findValuesAsText("status")).containsExactly("complete", "complete");
        assertThat(product.analysed("last").get("tool").asText()).isEqualTo("sysbench");
        assertThat(product.analysed("last").at("/parameters/clients").asInt()).isEqualTo(2);
    }

    private String plan(String text) throws IOException {
        return product.file("plan.yaml", text);
    }

    private static List<String> slots(JsonNode runs) {
        return StreamSupport.stream(runs.spliterator(), false)
                .map(run -> run.get("variant").asText() + " " + run.get("repeat"))
                .toList();
    }
}

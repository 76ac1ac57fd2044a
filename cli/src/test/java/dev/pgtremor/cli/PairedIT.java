package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Paired studies on real servers, with runs of a second. */
@Shared.UsesPostgres
class PairedIT {
    private static final String ON_THE_USERS_SERVER = """
            experiment: pairs
            design: paired
            client: ${CLIENT}
            duration: 1s
            warmup: 100ms
            repeats: 1
            """;

    private final Product product;

    PairedIT(ThrowawayServer server, @TempDir Path home) {
        product = new Product(home).on(server);
        product.environment.put("CLIENT", server.pgbench());
    }

    @Test
    void versusThatIsKilledInMidTurnLeavesNoProcessAndResumes() throws IOException {
        String[] versus =
                ("versus --candidate plan_cache_mode=force_custom_plan --repeats 2 --duration 1s --warmup 0 --json"
                                + " -- pgbench -S -M prepared -c 2")
                        .split(" ");
        Product.Started killed = product.start(versus);
        ArchiveStore store = new ArchiveStore(product.home);
        eventually().until(() -> store.archives().size() == 4);
        List<ProcessHandle> started = killed.process().descendants().toList();
        eventually().until(() -> stopped(started).anyMatch("pgbench"::equals));
        eventually().until(() -> stopped(started).anyMatch("postgres"::equals));
        killed.process().destroyForcibly();
        killed.exitStatus();
        eventually().until(() -> started.stream().allMatch(Product::gone));

        Product.Started resumed = product.start(versus);
        JsonNode result = resumed.json();

        assertThat(resumed.err())
                .contains("resuming after 2 runs", "block 2 of 2")
                .doesNotContain("block 1 of 2");
        assertThat(result.get("design").asText()).isEqualTo("paired");
        assertThat(result.get("blocks").asInt()).isEqualTo(2);
        assertThat(result.get("caveats").findValuesAsText("kind"))
                .contains("one-cpu")
                .doesNotContain("one-build");
        assertThat(product.run("runs", "--json").json().get("runs"))
                .filteredOn(run -> run.get("status").asText().equals("complete"))
                .hasSize(4)
                .allSatisfy(run -> assertThat(run.get("cpu_us").asDouble()).isPositive());
    }

    @Test
    void aSideWhoseServerCrashesInItsTurnsIsARegressionAndTheOtherFinishes() throws IOException {
        String plan = product.file("plan.yaml", """
                experiment: crash
                design: paired
                install: auto
                pgbench: [-S]
                duration: 1s
                warmup: 0
                repeats: 1
                during_run: ['trap "echo ended > $PGTREMOR_RUN_DIR/tool; exit" TERM; sleep 600 & wait', exit 7]
                after_run: [cat "$PGTREMOR_RUN_DIR/tool" >> after.txt]
                variants:
                  sound: {}
                  crashing: {during_run: [kill -s QUIT "$PGTREMOR_SERVER_PID"]}
                """);

        Product.Output sweep = product.run("sweep", plan, "--json");

        assertThat(sweep.exitStatus()).isEqualTo(3);
        assertThat(sweep.json().get("runs"))
                .extracting(run ->
                        run.get("variant").asText() + " " + run.get("status").asText())
                .containsExactlyInAnyOrder("sound complete", "crashing aborted");
        assertThat(sweep.err()).contains("crashing FAILED", "server log: ", "'exit 7' of sound exited with 7");
        assertThat(Files.readAllLines(product.home.resolve("after.txt"))).containsExactly("ended", "ended");
    }

    @Test
    void longTransactionsLengthenTheTurnsOnAServerOfTheUsers() throws IOException {
        product.file("sleep.sql", "select pg_sleep(0.006);\n");
        String plan = product.file(
                "plan.yaml", ON_THE_USERS_SERVER + "pgbench: [-n, -f, sleep.sql]\nvariants: {a: {}, b: {}}");

        Product.Output sweep = product.run("sweep", plan, "--json").succeeds();

        assertThat(sweep.err()).contains("because some transactions are long");
        assertThat(sweep.json().get("caveats").findValuesAsText("kind")).contains("shared-background");
        assertThat(sweep.json().get("runs"))
                .allSatisfy(run -> assertThat(run.get("tps").asDouble()).isBetween(1.0, 1 / 0.006 + 15));
    }

    @Test
    void whatCannotBePairedIsToldWhyAndRecordsNothing() throws IOException {
        product.file("slow.sql", "select pg_sleep(0.3);\n");
        product.file("write.sql", "select txid_current(), pg_sleep(0.002);\n");

        assertThat(refusal("pgbench: [-n, -f, slow.sql]\nvariants: {a: {}, b: {}}"))
                .containsPattern("the transactions of [ab] take about \\d+ ms");
        assertThat(refusal("pgbench: [-n, -f, write.sql]\nvariants: {a: {}, b: {}}"))
                .contains("have the same database, and a stopped side would hold row locks");
        assertThat(refusal("pgbench: [-S]\nvariants: {a: {}, b: {before_run: [checkpoint]}}"))
                .contains("have the same server, and the hooks of each would hold for both");
        assertThat(refusal("cpus: 4000\nvariants: {a: {}, b: {}}")).contains("cpus names 4000");
        assertThat(new ArchiveStore(product.home).archives()).isEmpty();
    }

    private String refusal(String lines) throws IOException {
        Product.Output sweep = product.run("sweep", product.file("plan.yaml", ON_THE_USERS_SERVER + lines));
        assertThat(sweep.exitStatus()).as(sweep.err()).isEqualTo(2);
        return sweep.err();
    }

    /** The names of those that a signal has stopped just now. */
    private static Stream<String> stopped(List<ProcessHandle> processes) {
        return processes.stream().flatMap(process -> {
            try {
                String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
                return stat.contains(") T ") ? Stream.of(stat.replaceAll("(?s).*\\((.*)\\).*", "$1")) : Stream.empty();
            } catch (IOException ended) {
                return Stream.empty();
            }
        });
    }
}

package dev.pgtremor.cli;

import static dev.pgtremor.cli.Browser.HOSTILE;
import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.joining.Agent;
import dev.pgtremor.producers.joining.Inbox;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import reactor.core.Disposable;

/**
 * Two real runs on one server, in real time: a plain one that a browser watches, and one that is joined from two clients
 * and an agent. A table lock stops both, and CPU hogs then slow the plain one. Each test checks one outcome.
 */
@Isolated("a busy machine would disturb the runs as the faults do")
@Shared.UsesStack
class LiveRunsIT {
    private static final Pattern PAUSE_OF_A_RUNNING_RUN = Pattern.compile("(?s)running.*paused [3-7]\\d\\d ms");

    private static Product product;
    private static Influx influx;
    private static Product.Started plain;
    private static String plainId;
    private static List<Product.Started> clients;
    private static String joinedId;
    private static List<Map<String, Object>> pausesInMidRun;
    private static String pageInMidRun;

    @BeforeAll
    static void runBoth(SharedStack stack, ThrowawayServer server, Browser browser, @TempDir Path folder)
            throws Exception {
        product = stack.product(folder).on(server);
        influx = stack.influx;
        browser.open(product.stack().page());
        browser.script("window.neverReloaded = true");
        Path serverLog = Files.createFile(folder.resolve("postgresql.log"));
        Disposable agent = new Agent(
                        Inbox.open(product.kafka(), "big"),
                        Clock.offset(Clock.systemUTC(), Duration.ofSeconds(30)),
                        note -> {})
                .run(Database.of(Map.of(), server.environment()), Duration.ofSeconds(1), serverLog, false)
                .subscribe();
        try {
            startRuns(server);
            browser.awaitText("(?s)running.*running");
            browser.follow("#/run/" + plainId);

            Files.writeString(serverLog, "[7] LOG:  checkpoint starting: wal\n");
            lockTheTable(server);
            int lockedBySecond = PipedRun.tpsIn(plain.err()).size() + 1;
            pausesInMidRun = beforeTheRunEnds(
                    () -> rows("SELECT * FROM findings", plainId, "AND pause_ms > 300"), rows -> !rows.isEmpty());
            pageInMidRun = beforeTheRunEnds(browser::text, PAUSE_OF_A_RUNNING_RUN.asPredicate());
            // Without calm seconds in between, the lock and the hogs would be one episode.
            hogTheCpus(lockedBySecond + 3);
            clients.forEach(Product.Started::succeeds);
            plain.succeeds();
        } finally {
            agent.dispose();
        }
        product.awaitNoLag();
    }

    @AfterAll
    static void leave(Browser browser) {
        browser.leave();
    }

    @Test
    void theLockIsInInfluxDbAndOnTheTerminalBeforeTheRunEnds() {
        assertThat(pausesInMidRun).isNotEmpty();
        assertThat(plain.err())
                .contains("paused " + ((Number) pausesInMidRun.get(0).get("pause_ms")).intValue() + " ms")
                .doesNotContain("no stack");
    }

    @Test
    void theLockAndTheCpuHogsAreBlamed() {
        assertThat(rows("SELECT other_cpu_pct, busiest_cpu_pct FROM host", plainId, ""))
                .anyMatch(row -> row.get("other_cpu_pct") instanceof Number pct && pct.doubleValue() > 30);
        assertThat(rows("SELECT cause, message FROM findings", plainId, ""))
                .as(plain::err)
                .anySatisfy(lock -> {
                    assertThat(lock).containsEntry("cause", "lock");
                    assertThat(lock.get("message").toString())
                            .contains("4 of 4 backends waited for pgbench_", "held by pid");
                })
                .anySatisfy(hogs -> assertThat(hogs).containsEntry("cause", "cpu"));
    }

    @Test
    void noLineOrSampleIsLostAndThePasswordIsNotKept(ThrowawayServer server) throws IOException {
        String archive = Files.readString(product.home.resolve("archives/" + plainId + ".jsonl"));

        assertThat(plain.out()).contains("tps = ").doesNotContain("pgtremor");
        assertThat(rows("SELECT tps FROM progress", plainId, ""))
                .extracting(row -> row.get("tps"))
                .containsExactlyElementsOf(PipedRun.tpsIn(plain.err()));
        for (String samples : List.of("server", "waits", "host")) {
            assertThat(rows("SELECT * FROM " + samples, plainId, ""))
                    .as(samples)
                    .hasSizeGreaterThan(15)
                    .hasSize(archive.split("\"type\":\"" + samples + "\"", -1).length - 1);
        }
        assertThat(archive).doesNotContain(server.password());
    }

    @Test
    void theStoredFindingsAreThoseOfAnalyze() throws IOException {
        assertThat(rows("SELECT id, kind FROM findings", plainId, ""))
                .extracting(row -> row.get("id"))
                .containsExactlyElementsOf(
                        product.analysed(plainId).get("findings").findValuesAsText("id"));
    }

    @Test
    void theOpenPageShowsTheLockBeforeTheRunEndsAndKeepsLabelsAsText(Browser browser) throws IOException {
        assertThat(pageInMidRun).containsPattern(PAUSE_OF_A_RUNNING_RUN);
        browser.awaitText(Pattern.quote(HOSTILE + " / " + HOSTILE) + "\\s+complete");
        browser.screenshot("live");
        browser.follow("#/experiment/");
        browser.awaitText("1 run in 1 series");

        assertThat(browser.script("return [window.neverReloaded, typeof x]")).isEqualTo(List.of(true, "undefined"));
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void anAgentWhoseClockIsOffExplainsTheJoinedRunsLock() {
        assertThat(rows("SELECT cause, message FROM findings", joinedId, "AND pause_ms > 450"))
                .singleElement()
                .satisfies(lock -> {
                    assertThat(lock).containsEntry("cause", "lock");
                    assertThat(lock.get("message").toString()).containsPattern("(\\d) of \\1 backends .* held by pid");
                });
    }

    @Test
    void theAgentSendsTheServersLog() throws IOException {
        assertThat(Files.readAllLines(product.home.resolve("archives/" + joinedId + ".jsonl")))
                .filteredOn(line -> line.contains("checkpoint starting: wal"))
                .singleElement()
                .asString()
                .contains("\"source\":\"agent\"", "\"type\":\"server_log\"");
    }

    /** The sum covers the whole seconds from when the second client joined, so the clients are counted over those. */
    @Test
    void twoClientsAddUpToOneRun() {
        DoubleSummaryStatistics endsS = rows("SELECT elapsed_s FROM progress", joinedId, "AND source = 'all'").stream()
                .mapToDouble(row -> ((Number) row.get("elapsed_s")).doubleValue())
                .summaryStatistics();
        double fromS = endsS.getMin() - 1;
        double toS = endsS.getMax();

        assertThat(endsS.getCount()).isGreaterThanOrEqualTo(12).isEqualTo(Math.round(toS - fromS));
        assertThat(transactionsOf("all", fromS, toS))
                .isCloseTo(
                        transactionsOf("client", fromS, toS) + transactionsOf("client-2", fromS, toS),
                        Percentage.withPercentage(3));
        assertThat(rows("SELECT transactions FROM runs", joinedId, ""))
                .extracting(row -> ((Number) row.get("transactions")).longValue())
                .containsExactly(clients.stream()
                        .mapToLong(
                                run -> Long.parseLong(run.out().replaceAll("(?s).*actually processed: (\\d+).*", "$1")))
                        .sum());
    }

    private static void startRuns(ThrowawayServer server) throws IOException {
        // The joined clients rest, so that their end hardly changes the plain run's level.
        product.file("light.sql", "select abalance from pgbench_accounts where aid = 1;\n\\sleep 5 ms\n");
        String[] light = {"--", server.pgbench(), "-n", "-f", "light.sql", "-c", "2", "-P", "1", "-T"};
        List<String> first = List.of(
                "run",
                "--name",
                "big",
                "--sample",
                "off",
                "--experiment",
                "big, \"quoted\"\nand more",
                "--variant",
                "joined");
        clients = List.of(
                product.start(Product.words(first, light, "15")),
                product.start(Product.words(List.of("run", "--join", "big"), light, "14")));
        // A joined run takes seconds longer to begin, and the lock waits for it.
        joinedId = awaitRun("variant = 'joined'");
        String[] busy = {"--", server.pgbench(), "-n", "-S", "-c", "4", "-P", "1", "-T", "18"};
        plain = product.start(Product.words(List.of("run", "--experiment", HOSTILE, "--variant", HOSTILE), busy));
        plainId = awaitRun("variant =~ /^<script>/");
    }

    private static String awaitRun(String condition) {
        return eventually()
                .until(() -> influx.query("SELECT run_id FROM runs WHERE " + condition), rows -> !rows.isEmpty())
                .get(0)
                .get("run_id")
                .toString();
    }

    /** Locks it for 600 ms, once every client has reported seven seconds. */
    private static void lockTheTable(ThrowawayServer server) throws SQLException {
        for (Product.Started run : List.of(plain, clients.get(0), clients.get(1))) {
            eventually().until(() -> run.err().contains("progress: 7."));
        }
        try (Connection connection = Database.of(Map.of(), server.environment()).connect("test")) {
            connection.createStatement().execute("begin; lock table pgbench_accounts; select pg_sleep(0.6); commit");
        }
    }

    /** Starts enough busy loops to outnumber the clients on any machine. They end after three seconds. */
    private static void hogTheCpus(int afterSecond) throws IOException {
        eventually().until(() -> PipedRun.tpsIn(plain.err()).size() >= afterSecond);
        for (int i = 0; i < 8 * Runtime.getRuntime().availableProcessors(); i++) {
            new ProcessBuilder("timeout", "3", "sh", "-c", "while :; do :; done").start();
        }
    }

    /** Looks until the condition holds or the plain run has ended, and returns what was last seen while it ran. */
    private static <T> T beforeTheRunEnds(Supplier<T> look, Predicate<T> condition) {
        AtomicReference<T> seen = new AtomicReference<>();
        eventually().until(() -> {
            T now = look.get();
            if (!plain.process().isAlive()) {
                return true;
            }
            seen.set(now);
            return condition.test(now);
        });
        return seen.get();
    }

    /** Those of a source's transactions that fell into a span of the run. Each interval is one second long. */
    private static double transactionsOf(String source, double fromS, double toS) {
        return rows("SELECT tps, elapsed_s FROM progress", joinedId, "AND source = '" + source + "'").stream()
                .mapToDouble(row -> {
                    double endS = ((Number) row.get("elapsed_s")).doubleValue();
                    return ((Number) row.get("tps")).doubleValue()
                            * Math.max(0, Math.min(endS, toS) - Math.max(endS - 1, fromS));
                })
                .sum();
    }

    private static List<Map<String, Object>> rows(String select, String run, String condition) {
        return influx.query(select + " WHERE run = '" + run + "' " + condition);
    }
}

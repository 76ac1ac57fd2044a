package dev.pgtremor.cli;

import static dev.pgtremor.cli.Browser.HOSTILE;
import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.sinks.alerts.Mailbox;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.testbed.AlertmanagerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A stack starts from state of format 1, and is stopped and started again while a spike is open, a regression is firing,
 * a receiver is away and a browser shows the page. Each test checks one outcome.
 */
@Shared.UsesBrowser
class RestartIT {
    private static final Deque<AutoCloseable> STARTED = new ArrayDeque<>();
    private static final List<Event> INTERRUPTED_RUN = Recordings.faultEvents("tpcb-faults");
    private static final int EVENTS_BEFORE_THE_STOP = 20;
    private static final int LATE_RECEIVERS_PORT = TestPorts.next();

    private static Product product;
    private static Influx influx;
    private static Telemetry telemetry;
    private static Mailbox webhook;
    private static Mailbox lateReceiver;
    private static AlertmanagerProcess manager;
    private static Product.Output compare;
    private static List<Map<String, Object>> storedVerdicts;
    private static List<Map<String, Object>> storedSeries;
    private static List<ProcessHandle> stopped;
    private static List<ProcessHandle> leftByDown;
    private static List<Path> openToOthers;

    @BeforeAll
    static void stopTheStackAndStartItAgain(Browser browser, @TempDir Path home, @TempDir Path folder)
            throws Exception {
        product = new Product(home, folder);
        STARTED.push(product::down);
        STARTED.push(browser::leave);
        setUpReceivers();
        PinnedSavepoints.leaveIn(product);
        influx = own(product.up());
        telemetry = new Telemetry(product.kafka(), influx);

        telemetry.publish(INTERRUPTED_RUN.subList(0, EVENTS_BEFORE_THE_STOP));
        product.record(PipedRun.TEXT, "--experiment", HOSTILE, "--variant", "earlier")
                .succeeds();
        recordARegression();
        openThePage(browser);
        product.awaitNoLag();
        compare = product.run("compare", "--baseline", "nap/short", "--candidate", "nap/long", "--json");
        storedVerdicts = influx.query("SELECT verdict, change_pct FROM verdicts WHERE experiment = 'nap'");
        storedSeries = influx.query("SELECT runs FROM \"series\" WHERE experiment = 'nap'");
        assertThat(influx.query("SELECT state FROM findings WHERE run = 'tpcb-faults'"))
                .extracting(row -> row.get("state"))
                .containsExactly("open");
        eventually()
                .alias("the regression is alerted")
                .until(() -> !webhook.taken.isEmpty() && manager.activeAlerts().contains("pgtremor_regression"));
        // With the run's beginning gone from the topic, only restored state can finish it.
        telemetry.truncate();

        stopped = product.stackProcesses();
        product.down();
        leftByDown = stopped.stream().filter(process -> !Product.gone(process)).toList();
        product.record(ProgressLog.steady(1000), "--experiment", "deleted").succeeds();
        product.run("runs", "delete", "last").succeeds();
        openToOthers = filesThatOthersMayUse();
        browser.awaitText("reconnecting");
        lateReceiver = own(new Mailbox(LATE_RECEIVERS_PORT));
        product.up().close();
        eventually().alias("the receiver that was away hears").until(() -> !lateReceiver.taken.isEmpty());
    }

    @AfterAll
    static void stop() throws Exception {
        while (!STARTED.isEmpty()) {
            STARTED.pop().close();
        }
    }

    @Test
    void stateFromAJobOfSeveralTasksCarriesOnInTheLocalStacksOneTask() {
        PinnedSavepoints.assertCarriedOn(influx);
    }

    @Test
    void downEndsEveryProcess() {
        assertThat(stopped).hasSizeGreaterThan(1);
        assertThat(leftByDown).isEmpty();
    }

    @Test
    void allThatTheProductWritesIsPrivate() {
        assertThat(openToOthers).isEmpty();
    }

    @Test
    void aRunInMidEpisodeResumesFromTheCheckpoint() {
        telemetry.publish(INTERRUPTED_RUN.subList(EVENTS_BEFORE_THE_STOP, INTERRUPTED_RUN.size()));

        eventually().untilAsserted(() -> telemetry.assertStoredAsAnalysed(INTERRUPTED_RUN));
    }

    @Test
    void theStoredVerdictIsThatOfCompare() throws IOException {
        assertThat(compare.exitStatus()).isEqualTo(3);
        assertThat(storedVerdicts)
                .extracting(row -> row.get("verdict"), row -> row.get("change_pct"))
                .containsExactly(
                        tuple("regression", compare.json().get("change_pct").asDouble()));
        assertThat(storedSeries).extracting(row -> row.get("runs")).containsExactly(5.0, 5.0);
    }

    @Test
    void aRegressionArrivesExactlyOnceAndIsResolvedWhenItsRunsAreExcluded() throws IOException {
        assertThat(webhook.taken.get(0).get("text").asText()).contains("nap/long", "less tps", "99% interval");

        for (JsonNode run : product.run("analyze", "nap/long", "--json").json().get("runs")) {
            product.run("runs", "exclude", run.get("id").asText()).succeeds();
        }

        eventually()
                .until(() -> webhook.taken.size() > 1 && !manager.activeAlerts().contains("pgtremor_regression"));
        assertThat(webhook.alerts()).containsExactly("firing regression", "resolved regression");
    }

    @Test
    void aReceiverThatWasAwayGetsItsAlertOnceAndNoLogShowsItsUrl() throws IOException {
        assertThat(lateReceiver.alerts()).startsWith("firing regression").containsOnlyOnce("firing regression");
        assertThat(Files.readString(product.home.resolve("stack/stack.log"))
                        + Files.readString(product.home.resolve("stack/stack.log.1")))
                .doesNotContain("s3cr3t");
    }

    @Test
    void theOpenPageReconnectsByItself(Browser browser) throws IOException {
        product.record(PipedRun.TEXT, "--experiment", HOSTILE, "--variant", "later")
                .succeeds();

        browser.awaitText("(?s)live.*later has");
        assertThat(browser.script("return [window.neverReloaded, typeof x]")).isEqualTo(List.of(true, "undefined"));
        assertThat(browser.errors()).isEmpty();
    }

    private static void setUpReceivers() throws IOException {
        webhook = own(new Mailbox(0));
        manager = own(new AlertmanagerProcess(
                Shared.tools(), product.folder, TestPorts.next(), AlertmanagerProcess.NOTIFYING_NOBODY));
        Files.writeString(product.home.resolve("config.yaml"), """
                alerts:
                  - {type: webhook, name: late, url: "%s", kinds: regression}
                  - {type: webhook, url: "%s", kinds: [regression], experiments: [nap]}
                  - {type: alertmanager, url: "%s", kinds: [regression]}
                """.formatted(
                        Mailbox.url(LATE_RECEIVERS_PORT), webhook.url(), manager.url()));
    }

    private static void recordARegression() throws IOException {
        for (int repeat = 0; repeat < 5; repeat++) {
            product.record(ProgressLog.steady(1000 + repeat), "--experiment", "nap", "--variant", "short")
                    .succeeds();
            product.record(ProgressLog.steady(250 + repeat), "--experiment", "nap", "--variant", "long")
                    .succeeds();
        }
    }

    private static void openThePage(Browser browser) {
        browser.open(product.stack().page());
        browser.script("window.neverReloaded = true");
        browser.awaitText("earlier");
        browser.follow("#/experiment/%3Cscript");
        browser.awaitText("1 run in 1 series");
    }

    private static List<Path> filesThatOthersMayUse() throws IOException {
        List<Path> open = new ArrayList<>();
        try (Stream<Path> files = Files.walk(product.home)) {
            for (Path file : files.toList()) {
                if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                        .endsWith("------")) {
                    open.add(file);
                }
            }
        }
        return open;
    }

    private static <T extends AutoCloseable> T own(T started) {
        STARTED.push(started);
        return started;
    }
}

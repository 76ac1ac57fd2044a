package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.infra.StackFolder;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The local stack is killed in the middle of a run, and then started twice at once. Each test checks one outcome. */
@Shared.UsesStack
class CrashIT {
    private static Product product;
    private static Influx influx;
    private static SharedStack.Webhook webhook;
    private static PipedRun liveRun;
    private static Product.Output statusMeanwhile;
    private static Product.Output runMeanwhile;
    private static Process orphan;
    private static List<Product.Started> ups;

    @BeforeAll
    static void killTheStackAndStartItAgain(SharedStack stack, @TempDir Path folder) throws IOException {
        product = stack.product(folder);
        influx = stack.influx;
        webhook = stack.newWebhook();
        liveRun = new PipedRun(product, webhook.experiment());
        // Its first finding comes after the kill, since an alert may be repeated if the stack dies while it is sent.
        liveRun.feedUntilSecond(20);
        eventually()
                .until(() -> influx.query("SELECT tps FROM progress WHERE experiment = '" + webhook.experiment() + "'")
                                .size()
                        == 20);

        List<ProcessHandle> killed = product.stackProcesses();
        killed.get(0).destroyForcibly();
        eventually()
                .alias("its influxd ends with it")
                .until(() -> killed.stream().allMatch(Product::gone));
        eventually().until(() -> !new StackFolder(product.home.resolve("stack")).claimed());
        statusMeanwhile = product.run("status");
        orphan = leaveAnInfluxd();
        liveRun.feedInto(PipedRun.FINDINGS.get(1));
        runMeanwhile = product.fed(PipedRun.TEXT, "run", "--experiment", "without-a-stack", "-");
        runMeanwhile.exitStatus();

        ups = List.of(product.start("up", "--detach", "--json"), product.start("up", "--detach", "--json"));
        ups.forEach(Product.Started::exitStatus);
        liveRun.finish();
    }

    @AfterAll
    static void leaveTheStackUp() throws IOException {
        product.up().close();
        liveRun.close();
        orphan.destroyForcibly();
    }

    @Test
    void statusSaysThatTheStackDidNotStopCleanly() {
        assertThat(statusMeanwhile.exitStatus()).isEqualTo(4);
        assertThat(statusMeanwhile.out()).contains("did not stop cleanly", "pgtremor up");
    }

    @Test
    void twoUpsAtOnceReportOneStack() throws IOException {
        for (Product.Started up : ups) {
            assertThat(up.succeeds().json().get("pid").asLong())
                    .isEqualTo(product.stack().pid());
        }
    }

    @Test
    void upEndsAnInfluxdThatWasLeftBehind() {
        assertThat(orphan.isAlive()).isFalse();
    }

    @Test
    void aRunWithoutAStackIsWatchedAndUpPublishesIt() {
        assertThat(runMeanwhile.succeeds().err())
                .containsOnlyOnce("no stack is up")
                .contains("spike at 31-32 s: paused");
        assertThat(runMeanwhile.out()).isEqualTo(PipedRun.TEXT);
        eventually()
                .untilAsserted(
                        () -> assertThat(influx.query("SELECT tps FROM progress WHERE experiment = 'without-a-stack'"))
                                .hasSize(75));
    }

    @Test
    void theLiveRunIsStoredOnceUnderTheIdsOfAnalyze() throws IOException {
        liveRun.assertStoredOnce(influx);

        JsonNode run = product.analysed(webhook.experiment());
        assertThat(influx.query("SELECT id, kind FROM findings WHERE run = '"
                        + run.get("id").asText() + "'"))
                .extracting(row -> row.get("id"))
                .containsExactlyElementsOf(run.get("findings").findValuesAsText("id"));
    }

    @Test
    void eachFindingOfTheLiveRunIsAlertedOnceAndResolvedOnce() throws IOException {
        List<String> ids =
                product.analysed(webhook.experiment()).get("findings").findValuesAsText("id");

        assertThat(ids).hasSize(4);
        for (String id : ids) {
            eventually()
                    .untilAsserted(() -> assertThat(webhook.mailbox().taken.stream()
                                    .flatMap(body -> body.get("alerts").valueStream()))
                            .filteredOn(alert -> alert.get("id").asText().equals(id))
                            .extracting(alert -> alert.get("status").asText())
                            .containsExactly("firing", "resolved"));
        }
    }

    /** It stands for an influxd whose tether was killed together with the stack. */
    private static Process leaveAnInfluxd() throws IOException {
        Process influxd = new ProcessBuilder(
                        "sh",
                        "-c",
                        "umask 077; exec \"$0\" run -config influxdb.conf",
                        Shared.influxd().toString())
                .directory(product.home.resolve("stack/influxdb").toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        eventually().alias("the orphan answers").until(influx::answers);
        return influxd;
    }
}

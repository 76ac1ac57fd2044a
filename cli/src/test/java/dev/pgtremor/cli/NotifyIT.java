package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.sinks.alerts.Mailbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Alerts that a command sends by itself. */
@Shared.UsesPostgres
@Shared.UsesStack
class NotifyIT {
    @TempDir
    Path folder;

    @Test
    void aRegressionReachesAWebhookWithItsLeadingCostAndNoPipelineRepeatsIt(ThrowawayServer server, SharedStack stack)
            throws IOException {
        SharedStack.Webhook webhook = stack.newWebhook();
        Product product = new Product(folder).on(server);
        product.file(
                "config.yaml",
                "alerts: [{type: webhook, url: '" + webhook.mailbox().url() + "', kinds: [regression]}]");
        String plan = product.file("plan.yaml", """
                experiment: %s
                client: %s
                pgbench: [-S]
                duration: 1s
                repeats: 3
                variants:
                  master:
                  patched: {settings: {enable_indexscan: off, enable_bitmapscan: off}}
                """.formatted(webhook.experiment(), server.pgbench()));

        Product.Output sweep = product.run("sweep", plan, "--notify", "--json");

        assertThat(sweep.exitStatus()).as(sweep::err).isEqualTo(3);
        assertThat(sweep.err()).contains("sent 1 alert to webhook").doesNotContain("pooled", "alerts wait");
        assertThat(webhook.mailbox().alerts()).containsExactly("firing regression");
        assertThat(webhook.mailbox().taken.get(0).at("/alerts/0/message").asText())
                .contains("patched", "less tps")
                .containsPattern("(?i)CPU|buffer")
                .endsWith(sweep.json().get("explanation").asText());

        assertThat(product.run("sweep", plan, "--dry-run").err())
                .contains("3 runs of master, 3 runs of patched", "pooled", "--revision");
        assertThat(product.run("sweep", plan, "--dry-run", "--revision", "next").err())
                .doesNotContain("pooled");

        product.environment.put("PGTREMOR_KAFKA", stack.product(folder).stack().kafka());
        product.run("publish").succeeds();
        Product.eventually()
                .until(() -> stack.influx
                                .query("SELECT runs FROM \"series\" WHERE experiment = '" + webhook.experiment() + "'")
                                .size()
                        == 2);
        awaitTheAlertSinks(stack.product(folder));
        assertThat(webhook.mailbox().alerts()).containsOnlyOnce("firing regression");
    }

    @Test
    void withTheStackUpEachAlertComesOnce(SharedStack stack) throws IOException {
        SharedStack.Webhook webhook = stack.newWebhook();
        Product product = stack.product(folder);

        product.record(PipedRun.TEXT, "--experiment", webhook.experiment(), "--notify")
                .succeeds();
        List<String> told = webhook.mailbox().alerts();
        awaitTheAlertSinks(product);

        assertThat(told).filteredOn(alert -> alert.startsWith("firing")).hasSameSizeAs(PipedRun.FINDINGS);
        assertThat(webhook.mailbox().alerts()).isEqualTo(told);
    }

    @Test
    void runSendsWithItsOwnClassPathAndKeepsWhatAReceiverRefused() throws IOException {
        Product product = new Product(folder);
        String baseline = product.file(
                "baseline.log", ProgressLog.steady(1000) + ProgressLog.steady(1001) + ProgressLog.steady(999));
        assertThat(product.record(PipedRun.TEXT, "--notify").err()).contains("--notify needs receivers");
        try (Mailbox mailbox = new Mailbox(0)) {
            product.file("config.yaml", "alerts: [{type: webhook, url: '" + mailbox.url() + "'}]");
            assertThat(product.record(ProgressLog.steady(1000), "--experiment", "other")
                            .succeeds()
                            .err())
                    .contains("alerts wait", "--notify");
            mailbox.refusals.add(403);

            Product.Output refused = product.record(ProgressLog.steady(350), "--notify", "--against", baseline);
            assertThat(refused.exitStatus()).isEqualTo(3);
            assertThat(refused.err())
                    .contains("cannot alert webhook", "403", "are kept")
                    .doesNotContain("s3cr3t");

            Product.Output next = product.fed(
                    ProgressLog.steady(1000), "run", "--sample", "off", "--experiment", "other", "--notify", "-");
            assertThat(next.succeeds().err()).contains("sent 1 alert to webhook");
            assertThat(mailbox.taken)
                    .singleElement()
                    .satisfies(body ->
                            assertThat(body.get("text").asText()).contains("regression in default/default", "65"));
        }
    }

    @Test
    void aScriptsLabelsReachThePipelineAndNoUnlabelledRunStaysBehind(SharedStack stack) throws IOException {
        Product product = stack.product(folder);
        String where = " WHERE experiment = 'labelled'";
        Product.Started run =
                product.start("run", "--sample", "off", "--experiment", "labelled", "--note", "a loop", "-");
        Product.eventually()
                .until(() ->
                        stack.influx.query("SELECT status FROM runs" + where).size() == 1);
        try (OutputStream in = run.process().getOutputStream()) {
            in.write(("setting up\npgtremor: variant=on\n" + ProgressLog.steady(100) + "pgtremor: variant=off\n"
                            + ProgressLog.steady(200))
                    .getBytes(UTF_8));
        }
        run.succeeds();

        Product.eventually()
                .untilAsserted(() -> assertThat(stack.influx.query("SELECT * FROM runs" + where))
                        .extracting(row -> row.get("variant") + " " + row.get("status"))
                        .containsExactlyInAnyOrder("on complete", "off complete"));
        assertThat(product.run("analyze", "labelled", "--json").json().get("runs"))
                .extracting(one -> one.get("variant").asText())
                .containsExactly("on", "off");
        assertThat(new ArchiveStore(product.home)
                        .find(product.analysed("labelled/on").get("id").asText())
                        .orElseThrow())
                .content()
                .contains("setting up");
    }

    private static void awaitTheAlertSinks(Product product) {
        product.awaitNoLag();
        Product.eventually()
                .until(
                        () -> product.run("status", "--json")
                                .json()
                                .get("parts")
                                .findValues("lag"),
                        lags -> lags.stream().allMatch(lag -> lag.asInt() == 0));
    }
}

package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.sinks.alerts.Mailbox;
import dev.pgtremor.testbed.AlertmanagerProcess;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The receivers, with a real Alertmanager and no stack. {@link RestartIT} follows an alert through the pipeline. */
class AlertsIT {
    private final Product product;

    AlertsIT(@TempDir Path home) {
        product = new Product(home);
    }

    @Test
    void aTestAlertReachesEachReceiverAndOneThatIsAwayIsNamedWithoutItsUrl() throws IOException {
        try (Mailbox webhook = new Mailbox(0);
                AlertmanagerProcess manager = new AlertmanagerProcess(
                        Shared.tools(), product.folder, TestPorts.next(), AlertmanagerProcess.NOTIFYING_NOBODY)) {
            product.file("config.yaml", """
                    alerts:
                      - {type: webhook, name: away, url: "%s"}
                      - {type: webhook, url: "%s"}
                      - {type: alertmanager, url: "%s"}
                    """.formatted(Mailbox.url(TestPorts.next()), webhook.url(), manager.url()));

            Product.Output trial = product.run("alerts", "test");

            assertThat(trial.exitStatus()).isEqualTo(4);
            assertThat(trial.out()).contains("away: failed", "webhook: delivered", "alertmanager: delivered");
            assertThat(trial.out() + trial.err()).doesNotContain("s3cr3t");
            assertThat(webhook.taken).hasSize(1);
        }
    }

    @Test
    void aWrongReceiverUrlIsNamedAtUpWithoutShowingIt() throws IOException {
        product.file("config.yaml", "alerts:\n  - type: slack\n    url: htps://example.invalid/s3cr3t\n");
        Product.Output up = product.run("up", "--detach", "--verbose");

        assertThat(up.exitStatus()).isEqualTo(2);
        assertThat(up.err()).contains("config.yaml:3", "slack").doesNotContain("s3cr3t");
    }
}

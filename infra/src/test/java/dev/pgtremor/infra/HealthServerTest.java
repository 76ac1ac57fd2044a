package dev.pgtremor.infra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.sinks.SinkMetrics;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import org.junit.jupiter.api.Test;

class HealthServerTest {
    @Test
    void theSinksCountersAreServedEvenWhileTheCheckFails() throws IOException {
        new SinkMetrics("alerts.\"odd\"").batchDone(3, 1);
        try (HealthServer server = new HealthServer(new PortChoice("port", Ports.anyFree(), null), () -> {
                    throw Failure.unreachable("away");
                });
                InputStream metrics = URI.create(server.url())
                        .resolve("/metrics")
                        .toURL()
                        .openConnection(Proxy.NO_PROXY)
                        .getInputStream()) {
            assertThat(new String(metrics.readAllBytes(), UTF_8))
                    .contains(
                            "# TYPE pgtremor_sink_records_total counter",
                            "pgtremor_sink_records_total{sink=\"alerts.\\\"odd\\\"\"} 3.0");
        }
    }
}

package dev.pgtremor.sinks.influx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class InfluxTest {
    private static final Executor OWN_THREAD = task -> new Thread(task).start();

    /** The server thaws only when both checks are over. With the patience of a write, they would outlast the write. */
    @Test
    void checksOfHealthGiveUpOnAFrozenServerWhileAWriteGoesOnWaiting() throws IOException {
        CompletableFuture<Void> reached = new CompletableFuture<>();
        CompletableFuture<Void> thawed = new CompletableFuture<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                reached.complete(null);
                thawed.join();
                exchange.sendResponseHeaders(204, -1);
            }
        });
        server.setExecutor(OWN_THREAD);
        server.start();
        try (Influx influx =
                new Influx("http://127.0.0.1:" + server.getAddress().getPort())) {
            CompletableFuture<Void> write =
                    CompletableFuture.runAsync(() -> influx.write(List.of("probe ok=true")), OWN_THREAD);
            reached.join();
            CompletableFuture<Boolean> ping = CompletableFuture.supplyAsync(influx::answers, OWN_THREAD);

            assertThatThrownBy(influx::requireWritable)
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining("cannot write to the database");
            assertThat(ping.join()).isFalse();

            thawed.complete(null);
            assertThat(write).succeedsWithin(Duration.ofMinutes(1));
        } finally {
            thawed.complete(null);
            server.stop(0);
        }
    }
}

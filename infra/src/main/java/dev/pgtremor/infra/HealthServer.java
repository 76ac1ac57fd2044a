package dev.pgtremor.infra;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;

/** One route on loopback, GET /health: 200 while the check passes, and else 503 with its reason. */
public final class HealthServer implements AutoCloseable {
    private final HttpServer server;

    /** The check says what is wrong by throwing a {@link Failure}. */
    public HealthServer(PortChoice port, Runnable check) throws IOException {
        server = HttpServer.create(
                new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port.choose()), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                if (!exchange.getRequestMethod().equals("GET")
                        || !exchange.getRequestURI().getPath().equals("/health")) {
                    exchange.sendResponseHeaders(404, -1);
                    return;
                }
                Optional<String> problem = problem(check);
                byte[] body = (problem.orElse("ok") + "\n").getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
                exchange.sendResponseHeaders(problem.isEmpty() ? 200 : 503, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + server.getAddress().getPort() + "/health";
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static Optional<String> problem(Runnable check) {
        try {
            check.run();
            return Optional.empty();
        } catch (Failure e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}

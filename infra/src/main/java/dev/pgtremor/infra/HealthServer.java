package dev.pgtremor.infra;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.sinks.SinkMetrics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import reactor.core.scheduler.Schedulers;

/** Two routes on loopback. GET /health is 200 while the check passes, and else 503 with its reason. GET /metrics has the sinks' counters. */
public final class HealthServer implements AutoCloseable {
    private final HttpServer server;

    /** The check says what is wrong by throwing a {@link Failure}. */
    public HealthServer(PortChoice port, Runnable check) throws IOException {
        server = HttpServer.create(
                new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port.choose()), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                switch (exchange.getRequestMethod() + " "
                        + exchange.getRequestURI().getPath()) {
                    case "GET /health" -> {
                        Optional<String> problem = problem(check);
                        answer(exchange, problem.isEmpty() ? 200 : 503, "text/plain", problem.orElse("ok") + "\n");
                    }
                    case "GET /metrics" -> answer(exchange, 200, SinkMetrics.CONTENT_TYPE, SinkMetrics.scrape());
                    default -> exchange.sendResponseHeaders(404, -1);
                }
            }
        });
        // A check that waits for a service which is away must not hold up the counters.
        server.setExecutor(Schedulers.boundedElastic()::schedule);
        server.start();
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + server.getAddress().getPort() + "/health";
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static void answer(HttpExchange exchange, int status, String contentType, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", contentType + "; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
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

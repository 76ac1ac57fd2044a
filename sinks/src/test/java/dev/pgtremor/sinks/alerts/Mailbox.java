package dev.pgtremor.sinks.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A web server on loopback that keeps what is posted to it. */
public final class Mailbox implements AutoCloseable {
    public final List<JsonNode> taken = new CopyOnWriteArrayList<>();

    /** The statuses with which to answer the next requests; after them, 200. */
    public final Queue<Integer> refusals = new ConcurrentLinkedQueue<>();

    public final List<Long> askedAtNanos = new CopyOnWriteArrayList<>();

    private final HttpServer server;

    public Mailbox(int port) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/", exchange -> {
            askedAtNanos.add(System.nanoTime());
            JsonNode body = new ObjectMapper().readTree(exchange.getRequestBody());
            int status = requireNonNullElse(refusals.poll(), 200);
            if (status == 200) {
                taken.add(body);
            }
            exchange.getResponseHeaders().add("Retry-After", status == 429 ? "2" : "0");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(("at " + exchange.getRequestURI()).getBytes(UTF_8));
            exchange.close();
        });
        server.start();
    }

    public static URI url(int port) {
        return URI.create("http://127.0.0.1:" + port + "/hook/s3cr3t-token");
    }

    public URI url() {
        return url(server.getAddress().getPort());
    }

    /** A webhook's alerts, each as its status and kind. */
    public List<String> alerts() {
        List<String> alerts = new ArrayList<>();
        taken.forEach(body -> body.path("alerts")
                .forEach(alert -> alerts.add(
                        alert.get("status").asText() + " " + alert.get("kind").asText())));
        return alerts;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}

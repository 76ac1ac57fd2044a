package dev.pgtremor.benchmarks.performance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Position;
import dev.pgtremor.transport.Sender;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;

/** Publishes a small experiment with a regression every two seconds, and times each until its alert arrives. */
final class AlertProbe implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(2);

    private final HttpServer receiver;
    private final Map<String, Long> sentNanos = new ConcurrentHashMap<>();
    private final Map<String, Double> delaysS = new ConcurrentHashMap<>();
    private final Disposable.Swap sending = Disposables.swap();

    /** The receiver is set up as an Alertmanager, because that alone gets no digests when alerts are many. */
    AlertProbe(Bench bench) throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            String alerts = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            sentNanos.forEach((experiment, nanos) -> {
                if (alerts.contains('"' + experiment + '"')) {
                    delaysS.putIfAbsent(experiment, Bench.secondsSince(nanos));
                }
            });
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        receiver.start();
        Files.writeString(
                bench.home.resolve("config.yaml"),
                "alerts:\n  - type: alertmanager\n    kinds: [regression]\n    url: http://127.0.0.1:"
                        + receiver.getAddress().getPort() + "\n");
    }

    void start(KafkaSettings kafka) {
        Flux<Event> events = Flux.interval(Duration.ofSeconds(1), PERIOD)
                .onBackpressureDrop()
                .concatMapIterable(number -> experiment("probe-" + number));
        sending.update(Sender.send(
                        kafka,
                        events.map(event -> new Position(event.run(), event.seq(), 0).carrying(Codec.encode(event))))
                .subscribe(sent -> {}, Throwable::printStackTrace));
    }

    /** Waits for the alerts of all that was published so far. */
    double slowestSeconds() {
        List<String> sent = List.copyOf(sentNanos.keySet());
        if (sent.isEmpty()
                || !Waiting.until(Duration.ofMinutes(1), () -> delaysS.keySet().containsAll(sent))) {
            throw new IllegalStateException("of " + sent + ", only " + delaysS.keySet() + " were alerted");
        }
        return delaysS.values().stream().mapToDouble(Double::doubleValue).max().orElseThrow();
    }

    @Override
    public void close() {
        sending.dispose();
        receiver.stop(0);
    }

    private List<Event> experiment(String name) {
        sentNanos.put(name, System.nanoTime());
        long nowMs = System.currentTimeMillis();
        return IntStream.range(0, 8)
                .boxed()
                .flatMap(run -> MadeUpRun.summaryOnly(
                        name + "-" + run,
                        new Labels(name, run % 2 == 0 ? "a" : "b", null, false, Parameters.NONE),
                        nowMs + run,
                        (run % 2 == 0 ? 1000 : 800) + run)
                        .stream())
                .toList();
    }
}

package dev.pgtremor.dashboards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.Snapshot;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.Loggers;

/**
 * Serves the live page on loopback: one document, one stream of server-sent events, and the flame graphs of verdicts.
 * It reads no files.
 *
 * <p>Each message is a whole picture, and a browser is only ever sent the latest. So a slow one misses pictures and holds
 * nothing up, and one that reconnects needs no history.
 */
public final class PageServer implements AutoCloseable {
    private static final Pattern OWN_HOST = Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    /** Quick enough to feel live, and slow enough to cost the benchmark little. */
    private static final Duration PACE = Duration.ofMillis(300);

    /** Only writing shows that a browser has gone. */
    private static final Duration PING = Duration.ofSeconds(5);

    private static final Duration STUCK = Duration.ofSeconds(20);

    /** Each open run has a thread and a Kafka consumer. */
    private static final int MOST_BROWSERS = 32;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "page");
        thread.setDaemon(true);
        return thread;
    });
    private final Semaphore seats = new Semaphore(MOST_BROWSERS);
    private final Board board = new Board();
    private final Sinks.Many<Boolean> boardChanged = Sinks.many().replay().latestOrDefault(true);
    private final Function<String, Flux<Event>> eventsOfRun;
    private final Map<String, HttpHandler> addedRoutes = new ConcurrentHashMap<>();
    private final FlameSource flames;
    private final Disposable feeding;
    private volatile boolean feedFailed;

    /** Takes every snapshot as it comes, and a way to follow one run's events from its first. */
    public PageServer(int port, Flux<Snapshot> snapshots, Function<String, Flux<Event>> eventsOfRun)
            throws IOException {
        this(port, deleted -> snapshots, eventsOfRun);
    }

    /** The feed is given something to call, between two snapshots, with the id of a run that was deleted. */
    public PageServer(
            int port, Function<Consumer<String>, Flux<Snapshot>> feed, Function<String, Flux<Event>> eventsOfRun)
            throws IOException {
        Flux<Snapshot> snapshots = feed.apply(run -> {
            board.forget(run);
            boardChanged.tryEmitNext(true);
        });
        this.eventsOfRun = eventsOfRun;
        flames = new FlameSource(eventsOfRun);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        feeding = snapshots.doOnNext(board::accept).subscribe(snapshot -> boardChanged.tryEmitNext(true), this::fail);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Serves a further text, such as metrics, under the same rules as the page. */
    public void addRoute(String path, String contentType, Supplier<String> body) {
        addedRoutes.put(path, exchange -> send(exchange, 200, contentType, body.get()));
    }

    @Override
    public void close() {
        feeding.dispose();
        threads.shutdownNow();
        server.stop(0);
    }

    /** Ends the browsers' streams, so that a page which gets no more results does not call itself live. */
    private void fail(Throwable error) {
        Loggers.getLogger(PageServer.class).error("the page gets no more results until the stack is restarted", error);
        feedFailed = true;
        boardChanged.tryEmitError(error);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.getResponseHeaders().set("Cache-Control", "no-store");
            exchange.getResponseHeaders().set("X-Frame-Options", "DENY");
            String path = exchange.getRequestURI().getRawPath();
            // Another site can point its own name at 127.0.0.1, but cannot forge the Host header.
            String host = requireNonNullElse(exchange.getRequestHeaders().getFirst("Host"), "");
            if (!OWN_HOST.matcher(host).matches()) {
                send(exchange, 403, "text/plain", "This page answers only to localhost.\n");
            } else if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                exchange.sendResponseHeaders(405, -1);
            } else if (path.equals("/")) {
                send(exchange, 200, "text/html", FrontEnd.live());
            } else if (path.equals("/events")) {
                stream(exchange, Flux.empty());
            } else if (path.startsWith("/events/") && Event.isRunId(path.substring("/events/".length()))) {
                stream(exchange, pictures(path.substring("/events/".length())));
            } else if (path.startsWith("/flames/")) {
                sendFlame(exchange, path.substring("/flames/".length()));
            } else {
                addedRoutes
                        .getOrDefault(path, unknown -> send(unknown, 404, "text/plain", "There is no such page.\n"))
                        .handle(exchange);
            }
        }
    }

    private void sendFlame(HttpExchange exchange, String verdict) throws IOException {
        Optional<Flame> flame = board.runsOf(verdict).flatMap(flames::of);
        if (flame.isPresent()) {
            send(exchange, 200, "application/json", new String(Codec.encode(flame.get()), UTF_8));
        } else {
            send(exchange, 404, "text/plain", "The topics hold no profiles of such a verdict.\n");
        }
    }

    private void stream(HttpExchange exchange, Flux<Supplier<String>> run) throws IOException {
        if (feedFailed || !seats.tryAcquire()) {
            send(exchange, 503, "text/plain", feedFailed ? "The feed has failed.\n" : "Too many pages are open.\n");
            return;
        }
        Flux<Supplier<String>> overviews =
                boardChanged.asFlux().map(changed -> () -> message("overview", board.overview()));
        Flux<Supplier<String>> pings = Flux.interval(PING).map(tick -> () -> "event: ping\ndata: {}\n\n");
        try (Stream<Supplier<String>> messages = Flux.merge(1, paced(overviews), paced(run), pings.onBackpressureDrop())
                .toStream(1)) {
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream; charset=utf-8");
            exchange.sendResponseHeaders(200, 0);
            for (Iterator<Supplier<String>> each = messages.iterator(); each.hasNext(); ) {
                write(exchange.getResponseBody(), each.next().get());
            }
        } finally {
            seats.release();
        }
    }

    private Flux<Supplier<String>> pictures(String run) {
        return eventsOfRun
                .apply(run)
                .skipUntil(event -> event.data() instanceof RunStart)
                .switchOnFirst((first, events) -> {
                    Event start = first.get();
                    if (start == null) {
                        return events.thenMany(Flux.empty());
                    }
                    RunView view = new RunView(start);
                    return events.doOnNext(view::accept).map(event -> () -> message("run", view.picture(1)));
                });
    }

    /** The first at once, and then at most the latest of each short while. */
    private static Flux<Supplier<String>> paced(Flux<Supplier<String>> messages) {
        return messages.onBackpressureLatest()
                .concatMap(
                        message ->
                                Mono.just(message).concatWith(Mono.delay(PACE).then(Mono.empty())),
                        0);
    }

    private static String message(String name, Object data) {
        return "event: " + name + "\ndata: " + new String(Codec.encode(data), UTF_8) + "\n\n";
    }

    /** An interrupt closes the connection, and so frees the seat of a browser that has stopped reading. */
    private static void write(OutputStream out, String message) throws IOException {
        Disposable watchdog =
                Schedulers.parallel().schedule(Thread.currentThread()::interrupt, STUCK.toSeconds(), TimeUnit.SECONDS);
        try {
            out.write(message.getBytes(UTF_8));
            out.flush();
        } finally {
            watchdog.dispose();
        }
    }

    private static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}

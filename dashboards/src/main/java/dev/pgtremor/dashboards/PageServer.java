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
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.Loggers;

/**
 * Serves the live page on loopback: one document, the {@link Updates} that it polls for, and the flame graphs of verdicts.
 *
 * <p>Other programs can have the same data as server-sent events. Each of those is a whole picture, and a client is only
 * ever sent the latest. So a slow one misses pictures and holds nothing up, and one that reconnects needs no history.
 */
public final class PageServer implements AutoCloseable {
    private static final Pattern OWN_HOST = Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    /** Quick enough to feel live, and slow enough to cost the benchmark little. */
    private static final Duration PACE = Duration.ofMillis(300);

    /** Only writing shows that a browser has gone. */
    private static final Duration PING = Duration.ofSeconds(5);

    private static final Duration STUCK = Duration.ofSeconds(20);

    /** The stream of a run has a thread and a Kafka consumer. */
    private static final int MOST_STREAMS = 32;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "page");
        thread.setDaemon(true);
        return thread;
    });
    private final Semaphore seats = new Semaphore(MOST_STREAMS);
    private final Sinks.Many<Boolean> boardChanged = Sinks.many().replay().latestOrDefault(true);
    private final Board board = new Board(() -> boardChanged.tryEmitNext(true));
    private final Function<String, Flux<Event>> eventsOfRun;
    private final Map<String, HttpHandler> addedRoutes = new ConcurrentHashMap<>();
    private final FlameSource flames;
    private final OpenRuns openRuns;
    private final Updates updates;
    private final @Nullable ArchiveWatch archiveWatch;
    private final Disposable feeding;
    private volatile boolean caughtUp;
    private volatile boolean feedFailed;

    /** The snapshots of the topics, from the first that they hold. */
    public interface Feed {
        /**
         * Both callbacks are called between two snapshots.
         *
         * @param onDeleted takes the id of a run that was deleted
         * @param onCaughtUp is called when all that the topics held at the start has been read
         */
        Flux<Snapshot> snapshots(Consumer<String> onDeleted, Runnable onCaughtUp);
    }

    /** Takes every snapshot as it comes, and a way to follow one run's events from its first. */
    public PageServer(int port, Flux<Snapshot> snapshots, Function<String, Flux<Event>> eventsOfRun)
            throws IOException {
        this(port, deleted -> snapshots, eventsOfRun);
    }

    /** The feed is given something to call, between two snapshots, with the id of a run that was deleted. */
    public PageServer(
            int port, Function<Consumer<String>, Flux<Snapshot>> feed, Function<String, Flux<Event>> eventsOfRun)
            throws IOException {
        this(port, (onDeleted, onCaughtUp) -> feed.apply(onDeleted).doFirst(onCaughtUp), eventsOfRun, RunArchive.NONE);
    }

    /** Also lists the runs of an archive, and reads a finished run from there rather than from the topics. */
    public PageServer(int port, Feed feed, Function<String, Flux<Event>> publishedEvents, RunArchive archive)
            throws IOException {
        Flux<Snapshot> snapshots = feed.snapshots(board::forget, () -> caughtUp = true);
        eventsOfRun = run -> archive.eventsOf(run).orElseGet(() -> publishedEvents.apply(run));
        flames = new FlameSource(eventsOfRun);
        openRuns = new OpenRuns(eventsOfRun);
        updates = new Updates(board, openRuns, run -> archive.eventsOf(run).isPresent());
        archiveWatch = archive.equals(RunArchive.NONE) ? null : new ArchiveWatch(archive, board, threads);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        feeding = snapshots.subscribe(board::accept, this::fail);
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
        openRuns.close();
        threads.shutdownNow();
        server.stop(0);
    }

    /** Ends the browsers' streams, so that a page which gets no more results does not call itself live. */
    private void fail(Throwable error) {
        Loggers.getLogger(PageServer.class).error("the page gets no more results until the stack is restarted", error);
        feedFailed = true;
        // The board emits under its own lock, and a sink takes one signal at a time.
        synchronized (board) {
            boardChanged.tryEmitError(error);
        }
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
            } else if (path.equals("/events.json")) {
                sendUpdate(exchange);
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

    /** Has the archive looked at again, and returns whether all runs have been read. */
    private boolean refresh() {
        return (archiveWatch == null || archiveWatch.refresh()) && caughtUp;
    }

    private void sendUpdate(HttpExchange exchange) throws IOException {
        if (feedFailed) {
            send(exchange, 503, "text/plain", "The feed has failed.\n");
            return;
        }
        String run = parameter(exchange, "run");
        Updates.Update update =
                updates.since(parameter(exchange, "cursor"), Event.isRunId(run) ? run : null, refresh());
        send(exchange, 200, "application/json", new String(Codec.encode(update), UTF_8));
    }

    /** Empty if the query has none. No valid value needs escaping, so none is decoded. */
    private static String parameter(HttpExchange exchange, String name) {
        return Stream.of(requireNonNullElse(exchange.getRequestURI().getRawQuery(), "")
                        .split("&", -1))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> pair.substring(name.length() + 1))
                .findFirst()
                .orElse("");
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
        Flux<Supplier<String>> overviews = boardChanged
                .asFlux()
                .map(changed -> () ->
                        message("overview", board.overview(board.runsSince(0).runs(), refresh())));
        Flux<Supplier<String>> pings =
                Flux.interval(PING).doOnNext(tick -> refresh()).map(tick -> () -> "event: ping\ndata: {}\n\n");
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

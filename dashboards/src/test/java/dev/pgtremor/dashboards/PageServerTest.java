package dev.pgtremor.dashboards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

@Timeout(60)
class PageServerTest {
    private final Sinks.Many<Snapshot> snapshots = Sinks.many().unicast().onBackpressureError();
    private final AtomicInteger following = new AtomicInteger();
    private PageServer server;

    @BeforeEach
    void start() throws IOException {
        Flux<Event> events = Flux.fromIterable(Recordings.faultEvents("select-faults"))
                .concatWith(Flux.never())
                .doOnSubscribe(subscription -> following.incrementAndGet())
                .doOnCancel(following::decrementAndGet);
        server = new PageServer(0, snapshots.asFlux(), run -> events);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "GET /, localhost:9999, 200",
        "GET /, evil.example, 403",
        "GET /events, 127.0.0.1.evil.example, 403",
        "POST /, localhost, 405",
        "DELETE /events, localhost, 405",
        "GET /../pom.xml, localhost, 404",
        "GET /page.css, localhost, 404",
        "GET /events/..%2f, localhost, 404"
    })
    void onlyThePageAndItsStreamAreServedAndOnlyToOurselves(String request, String host, int status)
            throws IOException {
        try (Socket browser = ask(request, host)) {
            assertThat(lines(browser).findFirst()).get().asString().startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void aBrowserThatDoesNotReadHoldsNothingUpAndOneThatLeavesIsLetGo() throws IOException {
        try (Socket asleep = ask("GET /events", "localhost");
                Socket awake = ask("GET /events/select-faults", "localhost")) {
            IntStream.range(0, 20_000)
                    .forEach(i -> snapshots
                            .tryEmitNext(
                                    RunResult.ofFigures("run-" + i, "v".repeat(200), Parameters.NONE, 1.0, null, null))
                            .orThrow());
            Set<String> awaited = new HashSet<>(Set.of("run-19999", "paused 533 ms"));

            assertThat(lines(awake).anyMatch(line -> awaited.removeIf(line::contains) && awaited.isEmpty()))
                    .isTrue();
            assertThat(lines(asleep).anyMatch(line -> line.contains("run-19999")))
                    .isTrue();
        }
        // The server notices at its next write, so news makes that sooner than its next ping would.
        await().atMost(Duration.ofSeconds(40)).until(() -> {
            snapshots
                    .tryEmitNext(RunResult.ofFigures("news", "v", Parameters.NONE, 1.0, null, null))
                    .orThrow();
            return following.get() == 0;
        });
    }

    @Test
    void aFailedFeedEndsTheStreamsSoThatNoPageCallsItselfLive() throws IOException {
        try (Socket browser = ask("GET /events", "localhost")) {
            browser.setSoTimeout(20_000);
            Iterator<String> lines = lines(browser).iterator();
            assertThat(lines.next()).startsWith("HTTP/1.1 200");

            snapshots.tryEmitError(new IllegalStateException("the feed broke")).orThrow();

            lines.forEachRemaining(line -> assertThat(line).isNotEqualTo("event: ping"));
        }
        try (Socket browser = ask("GET /events", "localhost")) {
            assertThat(lines(browser).findFirst()).get().asString().startsWith("HTTP/1.1 503");
        }
    }

    private Socket ask(String request, String host) throws IOException {
        Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort());
        socket.getOutputStream().write((request + " HTTP/1.0\r\nHost: " + host + "\r\n\r\n").getBytes(UTF_8));
        return socket;
    }

    private static Stream<String> lines(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).lines();
    }
}

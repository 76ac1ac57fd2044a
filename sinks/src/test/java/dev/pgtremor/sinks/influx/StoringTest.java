package dev.pgtremor.sinks.influx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.sun.net.httpserver.HttpServer;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a small server that answers as it is told, since a real one cannot be made to. */
class StoringTest {
    private final List<Event> events = Recordings.faultEvents("select-faults");
    private final Set<String> stored = ConcurrentHashMap.newKeySet();
    private final List<Long> askedAtNanos = new CopyOnWriteArrayList<>();
    private volatile ToIntFunction<String> answer = body -> 204;
    private HttpServer server;
    private Influx influx;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            askedAtNanos.add(System.nanoTime());
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            int status = "Token right".equals(exchange.getRequestHeaders().getFirst("Authorization"))
                    ? answer.applyAsInt(body)
                    : 401;
            if (status == 204) {
                body.lines().filter(line -> line.startsWith("progress")).forEach(stored::add);
            }
            exchange.getResponseHeaders().add("Retry-After", status == 429 ? "1" : "0");
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        server.setExecutor(task -> new Thread(task).start());
        server.start();
        influx = client("right");
    }

    @AfterEach
    void stop() {
        influx.close();
        server.stop(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 404, 413, 500})
    void aServerThatDeclinesEverythingForAWhileLosesNothing(int status) {
        answer = body -> askedAtNanos.size() <= 2 ? status : 204;

        assertThat(store()).isEmpty();
        assertThat(stored).hasSize(75);
    }

    @Test
    void anOutageThatBeginsWhileBadLinesAreSoughtLosesNothing() {
        answer = body -> {
            int asked = askedAtNanos.size();
            return asked == 1 || (asked >= 4 && asked < 7) ? 400 : 204;
        };

        assertThat(store()).isEmpty();
        assertThat(stored).hasSize(75);
    }

    @Test
    void itWaitsAsLongAsItIsAskedTo() {
        answer = body -> askedAtNanos.size() == 1 ? 429 : 204;

        assertThat(store()).isEmpty();
        assertThat(Duration.ofNanos(askedAtNanos.get(1) - askedAtNanos.get(0))).isGreaterThan(Duration.ofSeconds(1));
    }

    @Test
    void aBodyThatIsTooLargeIsSplitAndOnlyALineThatIsNeverTakenIsRejected() {
        answer = body -> body.length() > 4000 ? 413 : body.contains("elapsed_s=7.0") ? 400 : 204;

        assertThat(store())
                .singleElement()
                .extracting(Rejection::content)
                .asString()
                .contains("elapsed_s=7.0");
        assertThat(stored).hasSize(74);
    }

    @Test
    void aLargeBatchIsWrittenPartitionByPartitionAtOnceAndOneThatFailsIsTriedAgain() {
        CountDownLatch all = new CountDownLatch(4);
        AtomicBoolean failedOnce = new AtomicBoolean();
        answer = body -> {
            all.countDown();
            assertThat(assertDoesNotThrow(() -> all.await(30, TimeUnit.SECONDS)))
                    .isTrue();
            return failedOnce.getAndSet(true) ? 204 : 500;
        };

        assertThat(new Storing(influx).store(crowd()).block(Duration.ofMinutes(1)))
                .isEmpty();
        assertThat(stored).hasSize(2000);
        assertThat(askedAtNanos).hasSize(5);
    }

    @Test
    void nothingIsWrittenBesideADeletion() {
        List<ConsumerRecord<byte[], byte[]>> batch = new ArrayList<>(crowd());
        ConsumerRecord<byte[], byte[]> order = new ConsumerRecord<>(
                Topic.TELEMETRY.topicName(),
                0,
                0,
                new byte[0],
                Codec.encode(new Order(Order.Kind.DELETE, "run-0", "e")));
        order.headers().add("order", new byte[0]);
        batch.add(1200, order);
        List<Long> lines = new CopyOnWriteArrayList<>();
        answer = body -> {
            lines.add(body.lines().filter(line -> line.startsWith("progress")).count());
            return body.startsWith("pro") ? 204 : 403;
        };

        new Storing(influx).store(batch).block(Duration.ofMinutes(1));

        assertThat(lines).startsWith(1200L, 0L).endsWith(800L);
    }

    @Test
    void aWrongTokenIsNamedAndNotShown() {
        influx.requireWritable();
        try (Influx wrong = client("hunter2")) {
            assertThatThrownBy(wrong::requireWritable)
                    .hasMessageContainingAll("401", "PGTREMOR_INFLUXDB_TOKEN")
                    .hasMessageNotContaining("hunter2");
        }
    }

    /** Four runs, each in a partition of its own. */
    private static List<ConsumerRecord<byte[], byte[]>> crowd() {
        return IntStream.range(0, 2000)
                .mapToObj(i -> new ConsumerRecord<>(
                        Topic.TELEMETRY.topicName(),
                        i % 4,
                        i,
                        new byte[0],
                        Codec.encode(new Event(
                                "run-" + i % 4, i, i, "client", "e", "v", Interval.of(i, i + 1, 1, 1.0, 1.0)))))
                .toList();
    }

    private Influx client(String token) {
        return new Influx("http://127.0.0.1:" + server.getAddress().getPort(), new Influx.Token(token));
    }

    private List<Rejection> store() {
        return new Storing(influx)
                .store(events.stream()
                        .map(event -> new ConsumerRecord<>(
                                Topic.TELEMETRY.topicName(), 0, event.seq(), new byte[0], Codec.encode(event)))
                        .toList())
                .block(Duration.ofMinutes(1));
    }
}

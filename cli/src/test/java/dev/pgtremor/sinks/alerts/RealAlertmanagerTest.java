package dev.pgtremor.sinks.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.testbed.AlertmanagerProcess;
import dev.pgtremor.transport.Rejection;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a real Alertmanager passes on to its own receiver. The test is in this module, which has the real servers.
 *
 * <p>Its group_interval is one second here, and the sink's clock runs five minutes behind. So when Alertmanager next looks
 * at a group, each alert is as old as it can get under the default interval of five minutes.
 */
@Timeout(60)
class RealAlertmanagerTest {
    private static final Duration DEFAULT_GROUP_INTERVAL = Duration.ofMinutes(5);

    private final LateClock clock = new LateClock();
    private final int port = Ports.anyFree();

    @TempDir
    Path folder;

    private Mailbox pager;

    @BeforeEach
    void open() throws IOException {
        pager = new Mailbox(0);
    }

    @AfterEach
    void close() {
        pager.close();
    }

    @Test
    void eachOfTwoShortStallsIsNotified() throws IOException {
        try (AlertmanagerProcess running = startAlertmanager()) {
            Dispatcher sink = sink(new Alertmanager());
            send(sink, stall("first", Finding.State.OPEN)).join();
            awaitNotified("first");
            send(sink, stall("first", Finding.State.CLOSED)).join();

            send(sink, stall("second", Finding.State.OPEN)).join();
            send(sink, stall("second", Finding.State.CLOSED)).join();

            awaitNotified("second");
        }
    }

    @Test
    void stallsThatWaitedOutAnHoursOutageAreNotified() throws IOException {
        clock.lag = DEFAULT_GROUP_INTERVAL.plusHours(1);
        Dispatcher sink = sink(new Alertmanager());
        CompletableFuture<List<Rejection>> waiting =
                send(sink, stall("over", Finding.State.CLOSED), stall("begun", Finding.State.OPEN));
        await().until(() -> clock.instantAsked);
        clock.lag = DEFAULT_GROUP_INTERVAL;

        try (AlertmanagerProcess running = startAlertmanager()) {
            assertThat(waiting.join()).isEmpty();
            assertThat(send(sink, stall("begun", Finding.State.CLOSED)).join()).isEmpty();

            awaitNotified("over");
            awaitNotified("begun");
        }
    }

    @Test
    void aLongerGroupIntervalCanBeNamed() throws IOException {
        clock.lag = Duration.ofMinutes(30);
        try (AlertmanagerProcess running = startAlertmanager()) {
            send(sink(new Alertmanager().withGroupInterval(clock.lag)), stall("short", Finding.State.CLOSED))
                    .join();

            awaitNotified("short");
        }
    }

    private AlertmanagerProcess startAlertmanager() throws IOException {
        ToolCache tools = new ToolCache(new Settings(System.getenv()).toolCache(), note -> {});
        return new AlertmanagerProcess(tools, folder, port, """
                route: {receiver: pager, group_by: [alertname], group_wait: 1s, group_interval: 1s}
                receivers: [{name: pager, webhook_configs: [{url: "%s", send_resolved: false}]}]
                """.formatted(pager.url()));
    }

    private void awaitNotified(String finding) {
        await().atMost(Duration.ofSeconds(20))
                .untilAsserted(() -> assertThat(pager.taken)
                        .flatMap(body -> body.get("alerts").findValuesAsText("finding"))
                        .contains(finding));
    }

    private Dispatcher sink(Channel channel) {
        return new Dispatcher(
                new Recipient("r", channel, URI.create("http://127.0.0.1:" + port), Recipient.USUAL_KINDS, Set.of()),
                new LedgerFile(folder.resolve("ledger.json")),
                finding -> null,
                clock,
                Duration.ZERO);
    }

    private CompletableFuture<List<Rejection>> send(Dispatcher sink, Finding... findings) {
        return sink.dispatch(Stream.of(findings)
                        .map(finding -> new Dispatcher.Arrival(finding, false, clock.millis()))
                        .toList())
                .collectList()
                .toFuture();
    }

    private static Finding stall(String id, Finding.State state) {
        long version = state == Finding.State.OPEN ? 1 : 2;
        return new Finding(id, version, state, Finding.Kind.STALL, "e", "v", "run", 0, 1L, 1.0, 2.0, null, null, "m");
    }

    private static final class LateClock extends Clock {
        private volatile Duration lag = DEFAULT_GROUP_INTERVAL;

        /** The sink asks for an instant when it makes the body of a request. */
        private volatile boolean instantAsked;

        @Override
        public long millis() {
            return System.currentTimeMillis() - lag.toMillis();
        }

        @Override
        public Instant instant() {
            Instant now = Instant.ofEpochMilli(millis());
            instantAsked = true;
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }
}

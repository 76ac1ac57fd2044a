package dev.pgtremor.sinks.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.sinks.SinkMetrics;
import dev.pgtremor.transport.Rejection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DispatcherTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @TempDir
    Path folder;

    private final List<Dispatcher.Arrival> committed = new ArrayList<>();
    private Mailbox mailbox;

    @BeforeEach
    void open() throws IOException {
        mailbox = new Mailbox(0);
    }

    @AfterEach
    void close() {
        mailbox.close();
    }

    @Test
    void anEpisodeIsSentOnceAndResolvedOnceThroughDuplicatesAndRestarts() {
        List<Finding> versions = List.of(
                finding("f", 1, Finding.Kind.SPIKE, true),
                finding("f", 2, Finding.Kind.STALL, true),
                finding("f", 3, Finding.Kind.STALL, false));
        for (int seen = 1; seen <= 4; seen++) {
            Dispatcher restarted = dispatcher("webhook", NOW);
            versions.stream().limit(seen).forEach(finding -> send(restarted, finding));
        }

        assertThat(mailbox.alerts()).containsExactly("firing spike", "resolved stall");
    }

    @Test
    void ofAThousandPausesAReceiverHearsTheFirstFewAndTheWhole() {
        List<Event> events = Recordings.events(
                "run",
                new Labels("study", "master", null, false, Parameters.NONE),
                IntStream.range(0, 10_000)
                        .mapToObj(at -> at % 10 == 9
                                ? Interval.of(at, at + 1, 6000, 0.667, 10.3)
                                : Interval.of(at, at + 1, 10_000, 0.4, 0.2))
                        .toList());
        RunFollower run = new RunFollower(events.get(0));

        send(
                dispatcher("webhook", NOW),
                events.stream()
                        .skip(1)
                        .flatMap(event -> run.accept(event).stream())
                        .toArray(Finding[]::new));

        assertThat(mailbox.alerts())
                .filteredOn(alert -> alert.startsWith("firing"))
                .containsExactlyInAnyOrder(
                        "firing spike", "firing spike", "firing spike", "firing spike", "firing recurring");
        assertThat(mailbox.alerts()).hasSize(10);
    }

    @Test
    void whatMakesARunUnfitIsSentOnlyWhenAskedFor() {
        send(
                dispatcher("webhook", NOW),
                finding("a", 1, Finding.Kind.OLD_SNAPSHOT, true),
                finding("b", 1, Finding.Kind.BUSY_HOST, true),
                finding("c", 1, Finding.Kind.CLIENT_BOUND, true),
                finding("d", 1, Finding.Kind.CHECKPOINT, true));

        assertThat(mailbox.alerts()).containsExactly("firing checkpoint");
    }

    @Test
    void aWebhookGetsTheCulpritAndTheLog() {
        Culprit blocker = new Culprit(21209L, "migration", "ann", "pgbench_accounts", "-7", null, null);

        send(
                dispatcher("webhook", NOW),
                finding("f", 1, Finding.Kind.STALL, true).withEvidence(blocker, List.of("LOG: still waiting")));

        JsonNode alert = mailbox.taken.get(0).at("/alerts/0");
        assertThat(alert.get("culprit").toString()).isEqualTo("""
                        {"pid":21209,"application":"migration","user":"ann","relation":"pgbench_accounts","query_id":"-7","process":null,"query":null}""");
        assertThat(alert.get("log").toString()).isEqualTo("[\"LOG: still waiting\"]");
    }

    @Test
    void aConclusionThatComesBackOrTurnsAroundIsANewEpisode() {
        send(
                dispatcher("webhook", NOW),
                finding("f", 1, Finding.Kind.REGRESSION, true),
                finding("f", 2, Finding.Kind.REGRESSION, true),
                finding("f", 3, Finding.Kind.REGRESSION, false),
                finding("f", 4, Finding.Kind.REGRESSION, true),
                finding("f", 5, Finding.Kind.IMPROVEMENT, true));

        assertThat(mailbox.alerts())
                .containsExactly(
                        "firing regression",
                        "resolved regression",
                        "firing regression",
                        "resolved regression",
                        "firing improvement");
    }

    @Test
    void whatIsFilteredOutReplayedOrOlderThanTheReceiverIsNotSent() {
        Finding regression = finding("f", 1, Finding.Kind.REGRESSION, true);
        dispatcher("webhook", NOW)
                .dispatch(List.of(
                        new Dispatcher.Arrival(regression, true, NOW.toEpochMilli()),
                        new Dispatcher.Arrival(regression, false, NOW.toEpochMilli() - 1),
                        new Dispatcher.Arrival(finding("g", 1, Finding.Kind.COLLAPSE, true), false, NOW.toEpochMilli()),
                        new Dispatcher.Arrival(
                                Finding.acrossRuns("h", Finding.Kind.REGRESSION, "another", "v", null, "m"),
                                false,
                                NOW.toEpochMilli())))
                .blockLast();
        assertThat(mailbox.taken).isEmpty();

        send(dispatcher("webhook", NOW), regression);
        assertThat(mailbox.alerts()).containsExactly("firing regression");
    }

    @Test
    void aStormIsOneDigestThatKeepsItsRegressionAndSlackSeesOnlyText() {
        Stream<Finding> spikes = IntStream.range(0, 200).mapToObj(i -> finding("f" + i, 1, Finding.Kind.SPIKE, false));
        send(
                dispatcher("slack", NOW),
                Stream.concat(spikes, Stream.of(finding("r", 1, Finding.Kind.REGRESSION, true)))
                        .toArray(Finding[]::new));

        assertThat(mailbox.taken).singleElement().satisfies(body -> {
            assertThat(body.get("text").asText())
                    .hasSizeLessThan(4000)
                    .contains("201 alerts", "regression in study/&lt;!channel&gt; &amp;", " more")
                    .doesNotContain("<");
            assertThat(body.get("mrkdwn").asBoolean(true)).isFalse();
        });
    }

    @Test
    void aPassingFailureIsRetriedNoSoonerThanAskedAndALastingOneIsNot() {
        mailbox.refusals.addAll(List.of(500, 429, 200, 404));
        List<Rejection> refused = send(
                dispatcher("webhook", NOW),
                finding("f", 1, Finding.Kind.REGRESSION, true),
                finding("g", 1, Finding.Kind.FLUCTUATION, true),
                finding("h", 1, Finding.Kind.IMPROVEMENT, true));

        assertThat(mailbox.alerts()).containsExactly("firing regression", "firing improvement");
        assertThat(Duration.ofNanos(mailbox.askedAtNanos.get(2) - mailbox.askedAtNanos.get(1)))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
        assertThat(refused)
                .singleElement()
                .extracting(Rejection::reason)
                .asString()
                .contains("404")
                .doesNotContain("s3cr3t");
    }

    @Test
    void alertmanagerIsRemindedOfWhatStillFiresUnderTheSameLabels() {
        send(dispatcher("alertmanager", NOW), finding("f", 1, Finding.Kind.SPIKE, true));
        send(dispatcher("alertmanager", NOW.plusSeconds(20)));
        send(dispatcher("alertmanager", NOW.plusSeconds(30)), finding("f", 2, Finding.Kind.SHIFT, false));
        send(dispatcher("alertmanager", NOW.plusSeconds(300)));

        assertThat(mailbox.taken)
                .extracting(
                        body -> body.at("/0/labels/alertname").asText(),
                        body -> body.at("/0/endsAt").asText())
                .containsExactly(
                        tuple("pgtremor_spike", ""),
                        tuple("pgtremor_spike", ""),
                        tuple("pgtremor_spike", "2026-01-01T00:06:30Z"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"since_ms\": 17", "null", "removed"})
    void aLostLedgerDropsNoPendingAlertAndRepeatsNone(String content) throws IOException {
        Finding told = finding("f", 1, Finding.Kind.REGRESSION, true);
        send(dispatcher("webhook", NOW), told);
        committed.add(new Dispatcher.Arrival(told, false, NOW.toEpochMilli()));
        Path ledger = Files.writeString(folder.resolve("r.json"), content);
        if (content.equals("removed")) {
            Files.delete(ledger);
        }

        send(
                dispatcher("webhook", NOW.plusSeconds(600)),
                told,
                finding("g", 1, Finding.Kind.STALL, true),
                finding("f", 2, Finding.Kind.REGRESSION, false));

        assertThat(mailbox.alerts()).containsExactly("firing regression", "firing stall", "resolved regression");
    }

    @Test
    void requestsAndTheirFailuresAreCounted() {
        Dispatcher dispatcher = dispatcher("webhook", NOW);
        double delivered = counted("delivered");
        double failures = counted("failures");
        mailbox.refusals.add(503);

        send(dispatcher, finding("f", 1, Finding.Kind.REGRESSION, true));

        assertThat(List.of(counted("delivered"), counted("failures"))).containsExactly(delivered + 1, failures + 1);
    }

    private static double counted(String name) {
        String series = "pgtremor_sink_" + name + "_total{sink=\"alerts.r\"} ";
        return SinkMetrics.scrape()
                .lines()
                .filter(line -> line.startsWith(series))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElseThrow();
    }

    private Dispatcher dispatcher(String type, Instant now) {
        Dispatcher dispatcher = new Dispatcher(
                new Recipient("r", Channel.byType().get(type), mailbox.url(), Recipient.USUAL_KINDS, Set.of("study")),
                new LedgerFile(folder.resolve("r.json")),
                finding -> null,
                Clock.fixed(now, ZoneOffset.UTC),
                Duration.ZERO);
        dispatcher.resume(new Dispatcher.History() {
            @Override
            public boolean exists() {
                return !committed.isEmpty();
            }

            @Override
            public void forEachDone(Consumer<Dispatcher.Arrival> action) {
                committed.forEach(action);
            }
        });
        return dispatcher;
    }

    private static List<Rejection> send(Dispatcher dispatcher, Finding... findings) {
        return dispatcher
                .dispatch(Stream.of(findings)
                        .map(finding -> new Dispatcher.Arrival(finding, false, NOW.toEpochMilli()))
                        .toList())
                .collectList()
                .block();
    }

    private static Finding finding(String id, long version, Finding.Kind kind, boolean open) {
        return new Finding(
                id,
                version,
                open ? Finding.State.OPEN : Finding.State.CLOSED,
                kind,
                "study",
                "<!channel> &",
                "run",
                0,
                1000L,
                1.0,
                2.0,
                null,
                null,
                "slower");
    }
}

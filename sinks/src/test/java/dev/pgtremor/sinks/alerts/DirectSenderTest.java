package dev.pgtremor.sinks.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.results.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectSenderTest {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC);
    private static final long NOW_MS = CLOCK.millis();

    @TempDir
    Path folder;

    private Mailbox mailbox;
    private String type = "webhook";

    @BeforeEach
    void open() throws IOException {
        mailbox = new Mailbox(0);
    }

    @AfterEach
    void close() {
        mailbox.close();
    }

    @Test
    void neitherALaterCommandNorThePipelineRepeatsAnAlert() throws IOException {
        assertThat(send(0, regression("r", 0), stall("s")).sent()).isEqualTo(3);
        assertThat(send(1, regression("r", 1)).sent()).isZero();
        pipeline(stack(), true, regression("r", 2), regression("r", 3).withdrawn(), regression("r", 4));
        pipeline(stack(), false, stall("s"), regression("r", 5));

        assertThat(mailbox.alerts()).containsExactly("firing regression", "firing stall", "resolved stall");

        pipeline(stack(), false, regression("r", 6).withdrawn());
        assertThat(mailbox.alerts()).hasSize(4).endsWith("resolved regression");
    }

    @Test
    void aRunningStackAndACommandEachLeaveOutWhatTheOtherHasTold() throws IOException {
        Dispatcher stack = stack();
        pipeline(stack, false, regression("first", 0));
        send(1, regression("first", 1), regression("second", 1));
        pipeline(stack, false, regression("second", 2));

        assertThat(mailbox.taken)
                .extracting(body -> body.at("/alerts/0/id").asText())
                .containsExactly("first", "second");
    }

    @Test
    void whatAReceiverDidNotTakeIsSentByTheStackWithoutWhatItTook() throws IOException {
        mailbox.refusals.addAll(List.of(200, 503, 503, 503));

        DirectSender.Delivery delivery = send(0, regression("first", 0), regression("second", 0));
        assertThat(delivery.sent()).isOne();
        assertThat(delivery.problem()).contains("503").doesNotContain("s3cr3t");

        pipeline(stack(), false);
        pipeline(stack(), false);
        assertThat(mailbox.taken)
                .extracting(body -> body.at("/alerts/0/id").asText())
                .containsExactly("first", "second");
    }

    @Test
    void whatWasRefusedIsSentByTheNextCommandAndADamagedNoticeHoldsUpNoOther() throws IOException {
        mailbox.refusals.add(403);
        assertThat(send(0, stall("s")).problem()).contains("403");
        Files.writeString(folder.resolve("r.json.outbox/0.json"), "{");

        assertThat(send(1).problem()).contains("0.json is damaged");
        assertThat(send(2).problem()).isNull();
        assertThat(mailbox.alerts()).containsExactly("firing stall", "resolved stall");
    }

    @Test
    void aConclusionThatNoLongerHoldsIsResolved() throws IOException {
        send(0, regression("r", 0));
        send(1);

        assertThat(mailbox.alerts()).containsExactly("firing regression", "resolved regression");
    }

    @Test
    void aStormIsOneDigestOfWhatTheReceiverWants() throws IOException {
        Finding collapse = Finding.acrossRuns("c", Finding.Kind.COLLAPSE, "study", "v", null, "m");
        send(
                0,
                Stream.concat(IntStream.range(0, 6).mapToObj(i -> stall("s" + i)), Stream.of(collapse))
                        .toArray(Finding[]::new));

        assertThat(mailbox.taken)
                .extracting(body -> body.get("text").asText())
                .containsExactly("6 alerts (stall: 6), 6 resolved");
    }

    @Test
    void alertmanagerHoldsAnAlertUntilItIsNotifiedAndIsNotRemindedOfIt() throws IOException {
        type = "alertmanager";
        send(0, regression("r", 0));
        pipeline(stack(), false);

        assertThat(mailbox.taken)
                .extracting(body -> body.at("/0/endsAt").asText())
                .containsExactly("2026-01-01T00:06:00Z");
    }

    @Test
    void aLedgerOfTheReleaseStillKeepsItsAlertsFromComingTwiceAndEndsThem() throws IOException {
        Files.writeString(folder.resolve("r.json"), Recordings.resource("/format-1/alert-ledger.json"));

        assertThat(send(0, regression("told", 0), stall("over")).sent()).isZero();
        pipeline(stack(), false, regression("told", 1), stall("over"));
        assertThat(mailbox.alerts()).isEmpty();

        pipeline(stack(), false, regression("told", 2).withdrawn());
        assertThat(mailbox.alerts()).containsExactly("resolved regression");
    }

    private Recipient recipient() {
        return new Recipient("r", Channel.byType().get(type), mailbox.url(), Recipient.USUAL_KINDS, Set.of());
    }

    private DirectSender.Delivery send(long laterMs, Finding... findings) throws IOException {
        DirectSender sender = new DirectSender(recipient(), folder, finding -> null, CLOCK);
        sender.enqueue(new Notice(
                "study",
                NOW_MS + laterMs,
                List.of(findings),
                Set.of("v"),
                Stream.of(findings).map(Finding::id).collect(Collectors.toSet())));
        return sender.deliver();
    }

    private Dispatcher stack() {
        return new Dispatcher(recipient(), LedgerFile.of(recipient(), folder), finding -> null, CLOCK, Duration.ZERO);
    }

    private static void pipeline(Dispatcher stack, boolean quiet, Finding... findings) {
        stack.dispatch(Stream.of(findings)
                        .map(finding -> new Dispatcher.Arrival(finding, quiet, NOW_MS))
                        .toList())
                .blockLast();
    }

    private static Finding regression(String id, long laterMs) {
        return Finding.acrossRuns(id, Finding.Kind.REGRESSION, "study", "v", null, "slower")
                .stamped(NOW_MS + laterMs, NOW_MS);
    }

    private static Finding stall(String id) {
        return new Finding(
                id,
                7,
                Finding.State.CLOSED,
                Finding.Kind.STALL,
                "study",
                "v",
                "run",
                0,
                1000L,
                1.0,
                2.0,
                null,
                null,
                "no progress");
    }
}

package dev.pgtremor.producers.joining;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.transport.KafkaSettings;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReceptionTest {
    private static final long ZERO_MS = 1_000_000;

    private final List<Event> events = new ArrayList<>();
    private final List<Letter> answers = new ArrayList<>();
    private long nowMs = ZERO_MS;

    private final Reception reception = new Reception(
            new Inbox(new KafkaSettings("unused"), "big"),
            1,
            new Reception.Run() {
                @Override
                public void add(long timeMs, String source, Payload data) {
                    events.add(new Event("run", events.size(), timeMs, source, "e", "v", data));
                }

                @Override
                public Optional<Long> zeroMs() {
                    return Optional.of(ZERO_MS);
                }
            },
            ((InstantSource) () -> Instant.ofEpochMilli(nowMs)).withZone(ZoneOffset.UTC),
            note -> {});

    @BeforeEach
    void listen() {
        reception.answers().subscribe(answers::add);
    }

    @Test
    void aClientThatAsksTwiceIsOneSourceWhoseEventsCountOnceAndInOrder() {
        join();
        join();
        for (int seq : new int[] {0, 0, 2, 0, 1, 2}) {
            fromClient(seq, Interval.of(seq, seq + 1, 100 + seq, 1.0, 0.0));
        }

        assertThat(intervalsOf("client-2")).extracting(Interval::tps).containsExactly(100.0, 101.0, 102.0);
    }

    @Test
    void theSumWaitsForTheSlowerClient() {
        join();
        nowMs += 1000;
        reception.own(nowMs, Event.CLIENT, Interval.of(0, 1, 100, 1.0, 0.0));
        assertThat(intervalsOf(Event.COMBINED)).isEmpty();

        fromClient(0, Interval.of(0, 1, 300, 1.0, 0.0));

        assertThat(intervalsOf(Event.COMBINED)).extracting(Interval::tps).containsExactly(400.0);
    }

    @Test
    void theWriterWaitsForAClientUntilItEndsAndReportsItsFailure() {
        join();
        assertThat(reception.stillAwaited()).isTrue();

        fromClient(0, new RunEnd(2, false));

        assertThat(reception.stillAwaited()).isFalse();
        assertThat(events)
                .extracting(Event::data)
                .containsExactly(new ToolLine(ToolLine.Kind.ERROR, "the benchmark of client-2 exited with 2"));
    }

    @Test
    void aSilentClientIsGivenUp() {
        join();
        nowMs += 46_000;

        assertThat(reception.stillAwaited()).isFalse();
    }

    @Test
    void anAgentsSamplesAreMovedOntoOurClockAndReplaceOursUntilItIsGone() {
        long theirsMs = nowMs - 3_600_000;
        Payload sample = new ServerSample(Map.of("active", 1.0));
        Letter letter = new Letter(
                Letter.Kind.SAMPLE,
                "agent",
                null,
                theirsMs,
                new Event("agent", 0, theirsMs - 10, Event.AGENT, "e", "v", sample));
        reception.accept(letter, nowMs);
        reception.accept(letter, nowMs);
        reception.own(nowMs + 1000, Event.SERVER, sample);
        reception.own(nowMs + 6000, Event.SERVER, sample);

        assertThat(events)
                .extracting(Event::source, Event::timeMs)
                .containsExactly(tuple(Event.AGENT, nowMs - 10), tuple(Event.SERVER, nowMs + 6000));
    }

    private void join() {
        reception.accept(new Letter(Letter.Kind.KNOCK, "guest", null, nowMs, null), nowMs);
    }

    private void fromClient(long seq, Payload data) {
        Event event = new Event("guest", seq, nowMs, Event.CLIENT, "e", "v", data);
        reception.accept(new Letter(Letter.Kind.EVENT, "guest", answers.get(0).from(), nowMs, event), nowMs);
    }

    private List<Interval> intervalsOf(String source) {
        return events.stream()
                .filter(event -> event.source().equals(source))
                .map(event -> (Interval) event.data())
                .toList();
    }
}

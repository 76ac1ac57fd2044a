package dev.pgtremor.producers.turns;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.output.SummaryDraft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TurnLogTest {
    private static final long EPOCH_US = 1_800_000_000_000_000L;
    private static final long TURN_US = 20_000;

    private final TurnClock clock = new TurnClock(Instant.ofEpochMilli(EPOCH_US / 1000), 0);
    private final List<Payload> out = new ArrayList<>();
    private final StringBuilder lines = new StringBuilder();
    private int turns;

    @TempDir
    Path folder;

    @Test
    void pausesAndTheWarmUpCountNeitherAsTimeNorAsLatency() throws IOException {
        line(-500, 50);
        play(100, () -> 100);

        Summary summary = count(2);

        assertThat(intervals()).extracting(Interval::toS).containsExactly(1.0, 2.0);
        assertThat(intervals()).allSatisfy(second -> assertThat(second.tps()).isCloseTo(10_000, within(1.0)));
        assertThat(summary.tps()).isCloseTo(10_000, within(1.0));
        assertThat(summary.transactions()).isEqualTo(20_000);
        assertThat(summary.latencyMs()).isCloseTo(0.1, within(1e-9));
        assertThat(out)
                .filteredOn(Latencies.class::isInstance)
                .hasSize(3)
                .allMatch(one -> ((Latencies) one).maxMs() == 0.1);
    }

    @Test
    void aStraddlerThatEndsLateCountsForThroughputAlone() throws IOException {
        play(50, () -> 100);
        String all = lines.toString();
        lines.setLength(0);
        line(2 * TURN_US + 5000, TURN_US + 9000);
        Path second = Files.writeString(folder.resolve("other"), lines);

        try (TurnLog log = new TurnLog(List.of(Files.writeString(folder.resolve("log"), all), second), clock, 1)) {
            log.finish(Long.MAX_VALUE / 2, out::add);
        }

        assertThat(intervals().get(0).tps()).isCloseTo((50 * 180 + 1) / 0.9, within(1e-6));
        assertThat(intervals().get(0).stddevMs()).isZero();
    }

    /** One transaction in 50 sleeps for a millisecond, and a sleep that a switch cuts is over when the side goes on. */
    @Test
    void aLossThatOnlyWaitsComesOutRight() throws IOException {
        Random random = new Random(1);
        play(2000, () -> random.nextInt(50) == 0 ? 1150 : 50);

        Summary summary = count(40);

        assertThat(summary.tps()).isCloseTo(1e6 / 72, within(0.01 * 1e6 / 72));
        assertThat(summary.latencyMs()).isCloseTo(0.072, within(0.00072));
    }

    @Test
    void anIntervalIsHandedOnOnceEveryThreadHasPassedIt() throws IOException {
        play(125, () -> 1000);
        int cut = lines.length() / 2 + 7;
        Path file = Files.writeString(folder.resolve("log"), lines.substring(0, cut));
        Path late = Files.writeString(folder.resolve("late"), "");

        try (TurnLog log = new TurnLog(List.of(file, late), clock, 5)) {
            log.advance(out::add);
            assertThat(out).isEmpty();
            Files.writeString(late, lines);
            log.advance(out::add);
            assertThat(intervals()).hasSize(1);
            Files.writeString(file, lines.substring(cut), APPEND);
            log.finish(Long.MAX_VALUE / 2, out::add);

            assertThat(intervals()).extracting(Interval::tps).containsExactly(2000.0, 2000.0);
            assertThat(log.summary(printed()).whole())
                    .as("it had 2.5 of its 5 seconds")
                    .isFalse();
        }
    }

    @Test
    void failedTransactionsAreCountedApart() throws IOException {
        lines.append("0 1 serialization 0 1800000000 5000 3\n");
        play(50, () -> 10_000);

        assertThat(count(1).failed()).isEqualTo(1);
        assertThat(intervals().get(0).latencyMs()).isEqualTo(10);
    }

    @Test
    void aFewLongTransactionsSetTheTurnButAHiccupDoesNot() throws IOException {
        for (int i = 0; i < 1000; i++) {
            line(i, i == 500 ? 80_000 : 100);
        }
        Path hiccup = Files.writeString(folder.resolve("hiccup"), lines);
        for (int i = 0; i < 10; i++) {
            line(i, 10_000);
        }
        Path sleeps = Files.writeString(folder.resolve("sleeps"), lines);

        assertThat(TurnLength.straddler(List.of(hiccup), 1)).isEqualTo(Duration.ofNanos(100_000));
        assertThat(TurnLength.straddler(List.of(sleeps), 1).toMillis()).isEqualTo(5);
    }

    /** One client, whose turns alternate with pauses of the same length. */
    private void play(int count, LongSupplier latencyUs) {
        long beganUs = -TURN_US;
        for (; turns < count; turns++) {
            long fromUs = 2 * TURN_US * turns;
            clock.begin(fromUs * 1000, fromUs * 1000, TURN_US * 100, TURN_US * 1000);
            clock.end((fromUs + TURN_US) * 1000, (fromUs + TURN_US) * 1000);
            for (long endUs = fromUs; endUs < fromUs + TURN_US; endUs += latencyUs.getAsLong()) {
                line(endUs, endUs - beganUs);
                beganUs = endUs;
            }
        }
    }

    private void line(long endUs, long latencyUs) {
        long epochUs = EPOCH_US + endUs;
        lines.append("0 1 " + latencyUs + " 0 " + epochUs / 1_000_000 + " " + epochUs % 1_000_000 + "\n");
    }

    private Summary count(int durationS) throws IOException {
        try (TurnLog log = new TurnLog(List.of(Files.writeString(folder.resolve("log"), lines)), clock, durationS)) {
            log.finish(Long.MAX_VALUE / 2, out::add);
            return log.summary(printed());
        }
    }

    private static Summary printed() {
        SummaryDraft draft = new SummaryDraft();
        draft.tps = 1.0;
        draft.failed = 7L;
        return draft.build();
    }

    private List<Interval> intervals() {
        return out.stream()
                .filter(Interval.class::isInstance)
                .map(Interval.class::cast)
                .toList();
    }
}

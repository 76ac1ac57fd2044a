package dev.pgtremor.producers.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.ServerSample;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnseenBackendsTest {
    /** Each letter is a second: backends are (s)een, (u)nseen while transactions complete, or unseen in a s(t)all. */
    @ParameterizedTest
    @CsvSource({
        "sssss, false, false",
        "uu, false, true",
        "u, false, true",
        "sssuu, false, true",
        "ususu, false, false",
        "ttttt, false, false",
        "uuuuusuuuuu, true, false",
        "uuuuuuuuuu, true, true"
    })
    void itIsSureOnlyOfSamplesThatWereTakenWhileTransactionsCompleted(String seconds, boolean reconnect, boolean sure) {
        UnseenBackends unseen = new UnseenBackends(reconnect);
        boolean said = unseen.accept(event(-200, Event.SERVER, backends(0)));
        for (int i = 0; i < seconds.length(); i++) {
            char second = seconds.charAt(i);
            said |= unseen.accept(event(i * 1000L + 960, Event.SERVER, backends(second == 's' ? 4 : 0)));
            said |= unseen.accept(
                    event(i * 1000L + 1000, Event.CLIENT, Interval.of(i, i + 1, second == 't' ? 0 : 9, null, null)));
        }
        said |= unseen.accept(event(99_000, Event.CLIENT, new RunEnd(0, false)));

        assertThat(said).isEqualTo(sure);
    }

    /** The backends fall silent at 0.5 s. In a stall, no transaction completes from then until 9.5 s. */
    @ParameterizedTest
    @CsvSource({"true, false", "false, true"})
    void sessionsThatStaySilentWhileTransactionsCompleteAreNotTheBenchmarks(boolean stall, boolean sure) {
        UnseenBackends unseen = new UnseenBackends(false);
        boolean said = false;
        for (int i = 0; i < 12; i++) {
            double silentMs = stall && i > 9 ? 1 : i * 1000 + 460;
            said |= unseen.accept(event(
                    i * 1000L + 960,
                    Event.SERVER,
                    new ServerSample(Map.of("benchmark_backends", 1.0, "benchmark_silent_ms", silentMs))));
            said |= unseen.accept(event(
                    i * 1000L + 1000,
                    Event.CLIENT,
                    Interval.of(i, i + 1, stall && i > 0 && i < 9 ? 0 : 9, null, null)));
        }

        assertThat(said).isEqualTo(sure);
    }

    private static ServerSample backends(double count) {
        return new ServerSample(Map.of("benchmark_backends", count));
    }

    private static Event event(long timeMs, String source, Payload data) {
        return new Event("r", 0, timeMs, source, "e", "v", data);
    }
}

package dev.pgtremor.dashboards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FrontEndTest {
    @Test
    void aDayLongRunStaysUnderFiveMegabytesAndKeepsEverySpike() {
        Random random = new Random(1);
        List<Payload> day = new ArrayList<>();
        for (int second = 0; second < 86_400; second++) {
            // Every other spike is small, and shares its stretch of the chart with far larger ones.
            double stddevMs = second % 20 == 19 ? second % 40 == 39 ? 4 : 16 : 0.2;
            day.add(Interval.of(
                    second, second + 1, 10_000 + random.nextInt(500), 0.4, stddevMs + random.nextInt(10) / 1000.0));
            day.add(new WaitSample(Map.of(
                    "CPU", 1.0 + random.nextInt(4), "LWLock:Event" + random.nextInt(20), 1.0 + random.nextInt(4))));
            day.add(new ServerSample(Map.of("wal_bytes_per_s", 1e7 * random.nextDouble())));
            day.add(new HostSample(Map.of(
                    "cpu_idle_pct",
                    1.0,
                    "cpu_user_pct",
                    99 * random.nextDouble(),
                    "cpu_steal_pct",
                    random.nextInt(500) / 100.0)));
        }
        List<Event> events = Recordings.events("day", Labels.NONE, day);
        RunView view = new RunView(events.get(0));
        events.forEach(event -> view.accept(new Event(
                "day", event.seq(), Recordings.START_MS + 250 * event.seq(), "client", "e", "v", event.data())));

        assertThat(view.picture(1).findings()).hasSize(4320);
        assertThat(view.picture(1).progress().columns().get("stddev"))
                .hasSizeLessThan(12_000)
                .filteredOn(stddevMs -> stddevMs > 1)
                .hasSize(4320);
        assertThat(FrontEnd.report(Overview.of(List.of(), List.of()), List.of(view))
                        .getBytes(UTF_8)
                        .length)
                .isLessThan(5_000_000);
    }

    @Test
    void aLabelCannotEndTheDataElement() {
        RunResult run = RunResult.ofFigures("r", "</script><!--<script>", Parameters.NONE, 1.0, null, null);

        assertThat(FrontEnd.report(Overview.of(List.of(Overview.Row.of(run, false, 0)), List.of()), List.of())
                        .split("</script>", -1))
                .hasSize(3);
    }
}

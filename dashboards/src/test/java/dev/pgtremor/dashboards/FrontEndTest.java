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
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.runs.Numbering;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FrontEndTest {
    @Test
    void aDayLongRunStaysUnderFiveMegabytesAndKeepsEverySpike() {
        Random random = new Random(1);
        Numbering numbering = new Numbering("day", Labels.NONE).startingAt(Recordings.START_MS);
        Payload start = Recordings.events("day", Labels.NONE, List.of()).get(0).data();
        RunView view = new RunView(numbering.next(Recordings.START_MS, Event.CLIENT, start));
        for (int second = 0; second < 86_400; second++) {
            // Every other spike is small, and shares its stretch of the chart with far larger ones.
            double stddevMs = (second % 20 == 19 ? second % 40 == 39 ? 4 : 16 : 0.2) + random.nextInt(10) / 1000.0;
            Interval interval = Interval.of(second, second + 1, 10_000 + random.nextInt(500), 0.4, stddevMs);
            view.accept(numbering.next(Recordings.START_MS, Event.CLIENT, interval));
        }
        // Judging a cause for each spike would take most of this test's time, so the samples come after the last one.
        // There are more than a trace holds, so they are thinned to the same size as those of a whole day.
        for (int tick = 0; tick < 10_000; tick++) {
            long timeMs = Recordings.START_MS + 86_410_000 + 100L * tick;
            samples(random).forEach(sample -> view.accept(numbering.next(timeMs, Event.SERVER, sample)));
        }
        RunView.Picture picture = view.picture(1);

        assertThat(picture.findings())
                .filteredOn(mark -> mark.kind() == Finding.Kind.SPIKE)
                .hasSize(4320);
        assertThat(picture.findings())
                .filteredOn(mark -> mark.partOf() == null)
                .extracting(RunView.Mark::kind)
                .containsExactly(Finding.Kind.RECURRING);
        assertThat(picture.progress().columns().get("stddev"))
                .hasSizeLessThan(12_000)
                .filteredOn(stddevMs -> stddevMs > 1)
                .hasSize(4320);
        assertThat(List.of(picture.waits(), picture.wal(), picture.cpu()))
                .allSatisfy(samples -> assertThat(samples.t()).hasSizeBetween(Trace.FINEST / 2, 2 * Trace.FINEST + 2));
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

    private static List<Payload> samples(Random random) {
        return List.of(
                new WaitSample(Map.of(
                        "CPU", 1.0 + random.nextInt(4), "LWLock:Event" + random.nextInt(20), 1.0 + random.nextInt(4))),
                new ServerSample(Map.of("wal_bytes_per_s", 1e7 * random.nextDouble())),
                new HostSample(Map.of(
                        "cpu_idle_pct",
                        1.0,
                        "cpu_user_pct",
                        99 * random.nextDouble(),
                        "cpu_steal_pct",
                        random.nextInt(500) / 100.0)));
    }
}

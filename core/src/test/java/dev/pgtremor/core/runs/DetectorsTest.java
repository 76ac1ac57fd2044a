package dev.pgtremor.core.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.course.Remark;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.spikes.Episode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DetectorsTest {
    private final List<Event> events =
            new SampledRun().steady(15).pause().steady(5).pause().steady(3).ended();
    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"create", "accept", "absorbs", "ending"})
    void aDetectorThatThrowsIsReportedOnceAndTheOthersGoOn(String method) {
        Detectors.Member faulty = new Detectors.Member("faulty", null, start -> new Faulty(method));

        assertThat(analyse(faulty)).hasSizeGreaterThan(4).isEqualTo(analyse());
        assertThat(warnings)
                .singleElement()
                .asString()
                .startsWith("run run: the detector faulty failed and is switched off")
                .contains("IllegalStateException: broken " + method);
    }

    @Test
    void aNewDetectorsEpisodeGetsAnIdAndACauseAndIsClosedEvenIfTheDetectorFails() {
        Detector once = (event, run) -> {
            if (run.clock().elapsedS() > 8) {
                throw new IllegalStateException("broken");
            }
            return run.clock().elapsedS() < 8
                    ? List.of()
                    : List.of(new Episode(Finding.Kind.SPIKE, true, event.timeMs(), 7, 8, null, 0, "odd"));
        };

        assertThat(analyse(new Detectors.Member("once", Interval.class, start -> once)))
                .filteredOn(snapshot -> snapshot.id().equals("run.client.once.7000"))
                .extracting("state", "cause")
                .containsExactly(tuple(Finding.State.OPEN, "unknown"), tuple(Finding.State.CLOSED, "unknown"));
    }

    @Test
    void aFailureCostsTheRunNeitherItsResultNorItsOtherFindings() {
        List<Event> damaged = failingTheSpikeDetector();
        RunFollower follower = new RunFollower(damaged.get(0), warnings::add);
        damaged.stream().skip(1).forEach(follower::accept);

        assertThat(follower.finish().result().status()).isNotEqualTo(RunStatus.RUNNING);
        assertThat(follower.finish().findings()).extracting(Finding::kind).containsExactly(Finding.Kind.DRIFT);
        assertThat(warnings).singleElement().asString().contains("the detector spike failed");
    }

    @Test
    void aDetectorStaysSwitchedOffInTheStoredState() throws UnreadableException {
        List<Event> damaged = failingTheSpikeDetector();
        RunAnalysis analysis = new RunAnalysis(damaged.get(0));
        for (Event event : damaged) {
            analysis.accept(event);
            analysis.drainWarnings(warnings::add);
            analysis = Codec.decode(Codec.encode(analysis), RunAnalysis.class);
        }

        assertThat(warnings).hasSize(1);
    }

    /** A drifting run with two spikes whose stddev is no number, and so cannot be put into a message. */
    private static List<Event> failingTheSpikeDetector() {
        List<Interval> run = new ArrayList<>();
        for (int second = 0; second < 40; second++) {
            double tps = second % 15 == 14 ? 1000 : 10_000 - 60 * second;
            run.add(Interval.of(second, second + 1, tps, 4000 / tps, tps == 1000 ? Double.NaN : 0.2));
        }
        return Recordings.events("run", Labels.NONE, run);
    }

    private List<Snapshot> analyse(Detectors.Member... further) {
        RunAnalysis analysis = new RunAnalysis(
                events.get(0),
                Stream.concat(Stream.of(further), Detectors.ALL.stream()).toList());
        List<Snapshot> said = new ArrayList<>();
        for (Event event : events) {
            said.addAll(analysis.accept(event));
            analysis.drainWarnings(warnings::add);
        }
        return said;
    }

    private record Faulty(String method) implements Detector {
        Faulty {
            failIf(method.equals("create"), method);
        }

        @Override
        public List<Remark> accept(Event event, RunContext run) {
            failIf(method.equals("accept"), method);
            return List.of();
        }

        @Override
        public boolean absorbs(Finding episode, boolean better) {
            failIf(method.equals("absorbs"), method);
            return false;
        }

        @Override
        public List<Remark> ending(RunContext run) {
            throw new IllegalStateException("broken ending");
        }

        private static void failIf(boolean fail, String method) {
            if (fail) {
                throw new IllegalStateException("broken " + method);
            }
        }
    }
}

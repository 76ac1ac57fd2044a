package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.runs.Numbering;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.core.runs.Skipping;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs that crashed, never started or stalled. */
class SpoiledRunsTest {
    private static final List<Payload> CRASH =
            List.of(new ToolLine(ToolLine.Kind.ERROR, "client 0 aborted"), new RunEnd(2, false));
    private static final String REFUSED = "FATAL: Connection to database failed: Connection refused";

    private final Runs runs = new Runs();

    // Fisher's one-sided p-values are 0.0099, 0.029, 0.070 and 1.
    @ParameterizedTest
    @CsvSource({"1, 7, REGRESSION", "1, 6, REGRESSION", "1, 5, IMPROVEMENT", "7, 1, IMPROVEMENT"})
    void aFasterPatchThatSurelyCrashesMoreOftenLoses(int baselineCrashes, int candidateCrashes, Verdict expected) {
        for (int i = 0; i < 10; i++) {
            crashOrFinish("a", 1000 + i, i < baselineCrashes);
            crashOrFinish("b", 1200 + i, i < candidateCrashes);
        }

        assertThat(runs.compare().verdict()).isEqualTo(expected);
        assertThat(runs.compare().message().contains("b surely fails more often"))
                .isEqualTo(expected.worse());
        assertThat(runs.findings())
                .extracting(Finding::kind)
                .containsExactly(expected.worse() ? Finding.Kind.REGRESSION : Finding.Kind.IMPROVEMENT);
        assertThat(Standing.of(runs.arm("a"), runs.arm("b"), Rules.USUAL).settled())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"1, NO_CHANGE, 0", "3, NO_CHANGE, 0", "4, REGRESSION, 4"})
    void runsThatNeverStartedAreACaveatUnlessMostAre(int count, Verdict expected, int failed) {
        Comparison comparison = withDeadRuns(count, REFUSED);

        assertThat(comparison.verdict()).isEqualTo(expected);
        assertThat(comparison.candidate().failed()).isEqualTo(failed);
        assertThat(comparison.caveats().stream()
                        .anyMatch(caveat -> caveat.kind().equals("never-started")))
                .isEqualTo(failed == 0);
    }

    @Test
    void aCrashWithNeitherProgressLinesNorASummaryIsStillAFailure() {
        assertThat(withDeadRuns(1, "FATAL: PQexecPrepared() failed: 7 server closed the connection unexpectedly")
                        .verdict())
                .isEqualTo(Verdict.REGRESSION);
    }

    @ParameterizedTest
    @CsvSource({"20, 0, REGRESSION", "15, 5, INCONCLUSIVE"})
    void onlyThePartOfAStallAfterTheSkippedTimeCounts(double skipS, double stalledS, Verdict expected) {
        List<Payload> later = new ArrayList<>();
        IntStream.range(10, 40).forEach(i -> later.add(Interval.of(i, i + 1, i < 20 ? 0 : 50, null, null)));
        runs.add("a", 100, 101, 99).with(later.toArray(Payload[]::new)).add("b", 50);
        Skipping skipping = new Skipping(skipS);
        later.forEach(skipping::add);

        RunResult skipped = skipping.applyTo(runs.arm("b").runs().get(0));

        assertThat(skipped.course().stalledS()).isEqualTo(stalledS);
        assertThat(Comparisons.compare(runs.arm("a"), new Arm("b", List.of(skipped)), Rules.USUAL)
                        .verdict())
                .isEqualTo(expected);
    }

    private void crashOrFinish(String variant, double tps, boolean crash) {
        if (crash) {
            runs.add(variant, tps, CRASH);
        } else {
            runs.add(variant, tps);
        }
    }

    /** Equal sides of three runs, and further runs of the candidate that printed nothing but this error. */
    private Comparison withDeadRuns(int count, String error) {
        runs.add("a", 1000, 1001, 999).add("b", 1000, 1001, 999);
        List<RunResult> candidate = new ArrayList<>(runs.arm("b").runs());
        for (int i = 0; i < count; i++) {
            Numbering numbering = new Numbering("dead-" + i, Labels.NONE);
            RunFollower run = new RunFollower(numbering.next(
                    Recordings.START_MS,
                    Event.CLIENT,
                    new RunStart("pgbench", Labels.NONE, Parameters.NONE, List.of(), 75, null, RunStart.Origin.LIVE)));
            List.of(new ToolLine(ToolLine.Kind.ERROR, error), new RunEnd(null, false))
                    .forEach(payload -> run.accept(numbering.next(Recordings.START_MS, Event.CLIENT, payload)));
            candidate.add(run.finish().result());
        }
        return Comparisons.compare(runs.arm("a"), new Arm("b", candidate), Rules.USUAL);
    }
}

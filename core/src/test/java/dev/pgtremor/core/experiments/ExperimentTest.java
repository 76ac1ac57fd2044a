package dev.pgtremor.core.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExperimentTest {
    private final Runs runs = new Runs();

    @ParameterizedTest
    @CsvSource({
        "100 80 101 81 99 100 79 80, two modes",
        "100 96 93 88 85 81 78, trend",
        "100 91 108 95 112 103 87, noise"
    })
    void fluctuationSaysWhatItLooksLike(String tps, String shape) {
        assertThat(runs.add(
                                "a",
                                Stream.of(tps.split(" "))
                                        .mapToDouble(Double::parseDouble)
                                        .toArray())
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.kind()).isEqualTo(Finding.Kind.FLUCTUATION);
                    assertThat(finding.message()).contains(shape);
                });
    }

    @Test
    void aCvJustUnderFivePercentOrOnlyTwoRunsIsNoFluctuation() {
        assertThat(runs.at("scale=1")
                        .add("a", 100, 104.9, 95.1)
                        .at("scale=2")
                        .add("a", 100, 150)
                        .findings())
                .isEmpty();
    }

    @Test
    void anOutlierIsNamedWithWhatDifferedAndStaysInItsSeries() {
        runs.add("a", 100, 101, 99, 100, 102, 98, 100, 101)
                .with(new HostSample(Map.of("cpu_steal_pct", 20.0)))
                .add("a", 88);

        assertThat(runs.findings())
                .singleElement()
                .satisfies(finding -> assertThat(List.of(
                                finding.kind(), finding.run(), finding.message().contains("hypervisor took 20%")))
                        .containsExactly(Finding.Kind.OUTLIER_RUN, "run-0008", true));
        assertThat(Series.of(runs.all()).get(0).summary().runs()).isEqualTo(9);
    }

    @Test
    void aRunThatIsOnlyALittleApartIsNoOutlier() {
        assertThat(runs.add("a", 100, 100.1, 99.9, 100, 100.1, 100, 94).findings())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"790, 1", "810, 0"})
    void aFallOfMoreThanAFifthPastThePeakIsACollapse(double last, int expected) {
        assertThat(runs.at("clients=1 threads=1")
                        .add("a", 100)
                        .at("clients=16 threads=16")
                        .add("a", 1000)
                        .at("clients=128 threads=32")
                        .add("a", last)
                        .findings())
                .hasSize(expected)
                .allMatch(finding -> finding.kind() == Finding.Kind.COLLAPSE);
    }

    @ParameterizedTest
    @CsvSource({"0.8, REGRESSION", "1.25, IMPROVEMENT"})
    void aChangeBecomesAFindingOnceTheEvidenceSuffices(double factor, Finding.Kind kind) {
        runs.add("a", 100).add("b", 100 * factor).add("a", 101).add("b", 101 * factor);
        assertThat(runs.findings()).isEmpty();

        assertThat(runs.add("a", 99)
                        .add("b", 99 * factor)
                        .add("a", 100)
                        .add("b", 100 * factor)
                        .findings())
                .extracting(Finding::kind, Finding::variant)
                .containsExactly(tuple(kind, "b"));
    }

    @Test
    void whatItRemembersOfFinishedRunsNeverOutlivesAChangeToThem() {
        runs.add("a", 100, 101, 99)
                .add("b", 60, List.of())
                .add("b", 80, 81)
                .labelled("r", true)
                .add("b", 70, List.of());
        Experiment experiment = new Experiment("study");
        List<Runnable> changes = new ArrayList<>();
        runs.all().forEach(run -> changes.add(() -> experiment.accept(run)));
        changes.add(() -> experiment.forget("run-0001"));

        for (Runnable change : changes) {
            change.run();
            assertThat(experiment.conclusions(Rules.USUAL))
                    .isEqualTo(
                            Conclusions.of("study", experiment.counting(), experiment.baselineVariant(), Rules.USUAL));
        }
    }

    @Test
    void aVerdictThatHoldsOnlyForOneLookIsNoFinding() {
        runs.add("a", 100, 101, 99, 100).add("b", 97, 98, 96, 97.5);

        assertThat(runs.compare().verdict()).isEqualTo(Verdict.REGRESSION);
        assertThat(runs.findings()).isEmpty();
    }

    @Test
    void aFindingDoesNotFlapWhileItsVerdictHolds() {
        runs.add("a", 100, 100.2, 99.8, 100).add("b", 94, 94.2, 93.8, 94).add("b", 97.5, 98.5);

        assertThat(runs.compare().evidence()).isLessThan(100);
        assertThat(runs.findings()).extracting(Finding::kind).containsExactly(Finding.Kind.REGRESSION);
    }

    @Test
    void evidenceFromLongAgoStillCountsInALargeStudy() {
        for (int clients = 1; clients <= 200; clients++) {
            double swing = clients <= 70 ? 0.001 : 0.3;
            double logRatio =
                    clients == 1 ? -0.9 : (clients <= 70 ? -0.08 : 0.02) + (clients % 2 == 0 ? swing : -swing);
            runs.at("clients=" + clients).add("a", 1000).add("b", 1000 * Math.exp(logRatio));
        }

        assertThat(runs.compare().evidence()).isLessThan(100);
        assertThat(runs.findings()).extracting(Finding::kind).contains(Finding.Kind.REGRESSION);
    }

    @ParameterizedTest
    @CsvSource({"clients=4 mode=y, 70, 1", "clients=4 mode=y, 96, 0", "clients=1 mode=x, 30, 0"})
    void aRunInProgressIsSlowOnlyAgainstItsOwnPoint(String point, double tps, int expected) {
        assertThat(runs.at("clients=4 mode=x")
                        .add("a", 100, 101, 99, 100)
                        .at(point)
                        .add("b", tps, List.of())
                        .findings())
                .hasSize(expected)
                .allMatch(finding -> finding.kind() == Finding.Kind.RUNNING_SLOW);
    }

    @Test
    void theLatestRunThatAskedForItChoosesTheBaseline() {
        assertThat(runs.add("a", 1).add("b", 1).experiment().baselineVariant()).isEqualTo("a");
        assertThat(runs.labelled(null, true)
                        .add("c", 1)
                        .add("b", 1)
                        .labelled(null, false)
                        .add("d", 1)
                        .experiment()
                        .baselineVariant())
                .isEqualTo("b");
    }

    @Test
    void excludingARunWithdrawsItsFindingsAndIncludingItRaisesThemAgain() {
        Experiment experiment = runs.add("a", 100, 101, 99, 100, 50).experiment();
        Bulletin bulletin = new Bulletin();
        Supplier<List<String>> told = () -> bulletin.update(experiment.conclusions(Rules.USUAL), 1, 0).stream()
                .filter(Finding.class::isInstance)
                .map(Finding.class::cast)
                .map(finding -> finding.kind().label() + " " + finding.state().label() + " " + finding.version())
                .toList();
        assertThat(told.get()).containsExactly("outlier-run open 1", "fluctuation open 1");
        assertThat(told.get()).isEmpty();

        experiment.accept(new Exclusion("run-0004", 1, "study", "a", 0, true));
        assertThat(told.get()).containsExactly("outlier-run closed 3", "fluctuation closed 3");

        experiment.accept(new Exclusion("run-0004", 2, "study", "a", 0, false));
        assertThat(told.get()).containsExactly("outlier-run open 4", "fluctuation open 4");
    }

    @Test
    void aSeriesKeepsItsNewestRunsInAnyOrderAndTheBaselineStays() {
        runs.add("a", 1);
        IntStream.range(0, 230).forEach(i -> runs.add("b", 100 + i));
        Experiment backwards = new Experiment("study");
        runs.all().stream().sorted(Experiment.BY_START.reversed()).forEach(backwards::accept);

        assertThat(backwards.counting())
                .hasSize(201)
                .isEqualTo(runs.experiment().counting());
        assertThat(backwards.counting().get(1).tps()).isEqualTo(130);
    }
}

package dev.pgtremor.benchmarks;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.Conclusions;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.inference.MannWhitneyUTest;
import org.apache.commons.math3.stat.inference.TTest;

/** Runs of two sides in the order in which they were made, and what each method says of them. All test at 1%. */
record Study(List<Run> runs) {
    private static final double ALPHA = 0.01;

    /** One run, with the throughput of each of its seconds. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Run(boolean candidate, RunResult result, double[] seconds) {
        static Run of(boolean candidate, int place, int point, double tps, double[] seconds) {
            return new Run(
                    candidate,
                    RunResult.ofFigures(
                            String.format(Locale.ROOT, "%05d", place),
                            "",
                            Parameters.of(Map.of("clients", String.valueOf(point + 1))),
                            tps,
                            null,
                            null),
                    seconds);
        }
    }

    Verdict verdict() {
        return Comparisons.compare(arm(false), arm(true), Rules.USUAL).verdict();
    }

    /** Whether the fluctuation job's rule would raise a finding now. */
    boolean finding() {
        return Conclusions.proven(
                Comparisons.compare(arm(false), arm(true), Rules.USUAL), arm(false), arm(true), Rules.USUAL);
    }

    /** All points are simulated at one level, so pooling their runs flatters this test, if anything. */
    boolean mannWhitneyOnRuns() {
        return bothRan() && new MannWhitneyUTest().mannWhitneyUTest(tps(false), tps(true)) < ALPHA;
    }

    boolean studentOnSeconds() {
        return bothRan() && new TTest().tTest(seconds(false), seconds(true), ALPHA);
    }

    /** Whether a method calls the sides different at any look, with a look after every run. */
    boolean ever(Predicate<Study> method) {
        return IntStream.rangeClosed(2, runs.size()).anyMatch(count -> method.test(new Study(runs.subList(0, count))));
    }

    private boolean bothRan() {
        return side(false).findAny().isPresent() && side(true).findAny().isPresent();
    }

    private Arm arm(boolean candidate) {
        return new Arm("", side(candidate).map(Run::result).toList());
    }

    private double[] tps(boolean candidate) {
        return Sample.known(arm(candidate).runs(), RunResult::tps).toArray();
    }

    private double[] seconds(boolean candidate) {
        return side(candidate)
                .flatMapToDouble(run -> DoubleStream.of(run.seconds()))
                .toArray();
    }

    private Stream<Run> side(boolean candidate) {
        return runs.stream().filter(run -> run.candidate() == candidate);
    }
}

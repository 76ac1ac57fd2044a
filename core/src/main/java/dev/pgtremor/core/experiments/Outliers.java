package dev.pgtremor.core.experiments;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.verdicts.Circumstances;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Runs that stand apart from their series. They stay in it: dropping a run is the user's decision. */
final class Outliers {
    private static final int LEAST_RUNS = 3;

    /** This holds for ten runs or more. The MAD of fewer is often tiny by chance, so the threshold is then higher. */
    private static final double SIGMAS = 5;

    /** A run that is closer to the median than this is not worth a look, however steady the others. */
    private static final double LEAST_DISTANCE = StrictMath.log(1.08);

    private static final double NOTABLE_STEAL_PCT = 3;

    private Outliers() {}

    static List<Finding> in(Series series) {
        double[] logs = series.logTps();
        if (logs.length < LEAST_RUNS) {
            return List.of();
        }
        double median = Sample.median(DoubleStream.of(logs));
        double sigma = Sample.robustStddev(logs);
        double threshold = Math.max(LEAST_DISTANCE, SIGMAS * Math.max(1, 10.0 / logs.length) * sigma);
        int[] apart = IntStream.range(0, logs.length)
                .filter(i -> Math.abs(logs[i] - median) > threshold)
                .toArray();
        // Any more of them are a second mode.
        if (apart.length > Math.max(1, logs.length / 5)) {
            return List.of();
        }
        List<RunResult> usual = IntStream.range(0, logs.length)
                .filter(i -> Math.abs(logs[i] - median) <= threshold)
                .mapToObj(series.runs()::get)
                .toList();
        return IntStream.of(apart)
                .mapToObj(i -> {
                    RunResult run = series.runs().get(i);
                    boolean slow = logs[i] < median;
                    Explanation alone =
                            slow ? Explanation.between(List.of(run), usual) : Explanation.between(usual, List.of(run));
                    // Its factor may also have slowed runs that fell just short of being outliers.
                    Explanation why = alone.found() || !slow
                            ? alone
                            : Explanation.within(series.runs()).slowing(run);
                    List<String> notes = whatDiffered(run, series, why);
                    if (why.found()) {
                        notes.add(why.describe(contrast -> !slow
                                ? "in the other runs, "
                                : contrast.slow().size() > 1 ? "in " + contrast.groups() + ", " : ""));
                    }
                    String message = "run " + (i + 1) + " of " + series.name() + " (" + run.id() + ") has "
                            + Figures.rounded(StrictMath.exp(logs[i])) + " tps, "
                            + Figures.signedPct(Estimate.percent(logs[i] - median)) + " against the median; "
                            + (notes.isEmpty() ? "nothing else is known to differ" : String.join("; ", notes));
                    return series.finding(findingId(run), Finding.Kind.OUTLIER_RUN, run.id(), message, why);
                })
                .toList();
    }

    static String findingId(RunResult run) {
        return run.id() + ".apart";
    }

    private static List<String> whatDiffered(RunResult run, Series series, Explanation why) {
        List<RunResult> others =
                series.runs().stream().filter(other -> !other.equals(run)).toList();
        List<String> notes = new ArrayList<>();
        Circumstances.between(others, List.of(run)).stream()
                .filter(difference ->
                        !List.of(difference.baseline().split(", ", -1)).contains(difference.candidate()))
                .forEach(difference -> notes.add(
                        difference.name() + " was " + difference.candidate() + ", not " + difference.baseline()));
        if (run.course().stalledS() > 0) {
            notes.add("it stalled for " + Figures.rounded(run.course().stalledS()) + " s");
        }
        Double stealPct = run.course().stealPct();
        Sample usualSteal =
                Sample.of(Sample.known(others, other -> other.course().stealPct()));
        if (stealPct != null && stealPct > NOTABLE_STEAL_PCT + usualSteal.mean() && !"cpu-steal".equals(why.cause())) {
            notes.add("the hypervisor took " + Figures.rounded(stealPct) + "% of the CPU");
        }
        Set<Long> usualStarts = Circumstances.serverStarts(others);
        ServerInfo server = run.server();
        if (server != null && usualStarts.size() == 1 && !usualStarts.contains(server.startedMs())) {
            notes.add("it alone had another server start");
        }
        return notes;
    }
}

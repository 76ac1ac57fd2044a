package dev.pgtremor.core.experiments;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.SeriesSummary;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Circumstances;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one experiment with the same variant, revision and parameters.
 *
 * @param runs those that count, in the order in which they started
 */
public record Series(Key key, List<RunResult> runs, int failed) {
    /** What the runs of a series share. */
    public record Key(
            String experiment, String variant, @Nullable String revision, Parameters workload) {
        public static Key of(RunResult run) {
            return new Key(run.experiment(), run.variant(), run.revision(), run.workload());
        }

        public String id() {
            return "series-" + new Digest().add(Codec.encode(this)).hex();
        }

        // A record's own two are linked at their first call, which takes a tenth of a short command's time.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && parts().equals(key.parts());
        }

        @Override
        public int hashCode() {
            return parts().hashCode();
        }

        private List<@Nullable Object> parts() {
            return Arrays.asList(experiment, variant, revision, workload.values());
        }
    }

    public Series {
        runs = List.copyOf(runs);
    }

    /** Groups runs, keeping the order of the input among series, and among runs whose start is unknown. */
    public static List<Series> of(List<RunResult> all) {
        Map<Key, List<RunResult>> groups = newest(all).stream()
                .filter(run -> run.status() == RunStatus.COMPLETE || run.status() == RunStatus.ABORTED)
                .collect(Collectors.groupingBy(Key::of, LinkedHashMap::new, Collectors.toList()));
        List<Series> series = new ArrayList<>();
        groups.forEach((key, runs) -> {
            List<RunResult> counting = runs.stream()
                    .filter(run -> run.status() == RunStatus.COMPLETE && requireNonNullElse(run.tps(), 0.0) > 0)
                    .sorted(Comparator.comparingLong(RunResult::startMs))
                    .toList();
            if (!counting.isEmpty()) {
                series.add(new Series(key, counting, (int) runs.stream()
                        .filter(run -> run.status() == RunStatus.ABORTED)
                        .count()));
            }
        });
        return series;
    }

    /** Drops all but each series' newest runs. Those whose start is unknown all stay. */
    public static List<RunResult> newest(List<RunResult> all) {
        if (all.size() <= Arm.SERIES_LIMIT) {
            return all;
        }
        Set<String> old = new HashSet<>();
        all.stream()
                .filter(run -> run.startMs() > 0 && run.status() != RunStatus.RUNNING)
                .collect(Collectors.groupingBy(Key::of))
                .values()
                .forEach(runs -> runs.stream()
                        .sorted(Experiment.BY_START.reversed())
                        .skip(Arm.SERIES_LIMIT)
                        .forEach(run -> old.add(run.id())));
        return all.stream().filter(run -> !old.contains(run.id())).toList();
    }

    public SeriesSummary summary() {
        return new SeriesSummary(
                key.variant(),
                key.revision(),
                key.workload(),
                runs.size(),
                failed,
                tps().meanOrNull(),
                tps().cvPct(),
                Sample.of(Sample.known(runs, RunResult::latencyMs)).meanOrNull(),
                Sample.of(Sample.known(runs, RunResult::stddevMs)).meanOrNull(),
                geomean(RunResult::tps),
                geomean(RunResult::latencyMs));
    }

    /** Gives the findings of any of these series: its fluctuation, its outliers, and a collapse that ends at it. */
    public static Function<Series, List<Finding>> findingsOfEach(List<Series> all) {
        Map<Key, Finding> collapses = Collapse.among(all);
        return one -> Stream.concat(one.ownFindings().stream(), Stream.ofNullable(collapses.get(one.key)))
                .toList();
    }

    /**
     * The findings of this series.
     *
     * @deprecated each call goes over all the series; use {@link #findingsOfEach}
     */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public List<Finding> findings(List<Series> all) {
        return findingsOfEach(all).apply(this);
    }

    /** The sides of blocks follow the machine's ups and downs together, so their own spread is no finding. */
    List<Finding> ownFindings() {
        Series alone =
                new Series(key, runs.stream().filter(run -> run.block() == null).toList(), failed);
        return Stream.concat(Fluctuation.in(alone).stream(), Outliers.in(alone).stream())
                .toList();
    }

    /** Says so if its runs differ in settings, versions, hosts or length. */
    public Optional<Warning> warning() {
        List<String> mixed = Circumstances.within(runs);
        return mixed.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Warning(name(), null, "the runs of this series differ in " + String.join(", ", mixed)));
    }

    Sample tps() {
        return Sample.of(Sample.known(runs, RunResult::tps));
    }

    /** The geometric mean, as a verdict takes it; null if no run has the figure. */
    @Nullable
    Double geomean(Function<RunResult, @Nullable Double> figure) {
        return Sample.ofLogs(runs, figure).geometricMean();
    }

    double[] logTps() {
        return Sample.known(runs, RunResult::tps).map(StrictMath::log).toArray();
    }

    /** Such as "patched at clients=8 scale=10". */
    public String name() {
        String parameters = key.workload().only(name -> !name.equals("tool")).toString();
        return key.variant() + (parameters.isEmpty() ? "" : " at " + parameters);
    }

    Finding finding(String id, Finding.Kind kind, @Nullable String run, String message, Explanation why) {
        return new Finding(
                        id,
                        0,
                        Finding.State.OPEN,
                        kind,
                        key.experiment(),
                        key.variant(),
                        run,
                        0,
                        null,
                        null,
                        null,
                        null,
                        why.cause(),
                        message)
                .withEvidence(why.culprit(), List.of());
    }

    Finding finding(String id, Finding.Kind kind, @Nullable String run, String message) {
        return Finding.acrossRuns(id, kind, key.experiment(), key.variant(), run, message);
    }
}

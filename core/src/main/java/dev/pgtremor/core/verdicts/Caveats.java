package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.course.Remark;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Conditions;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a comparison's interval does not cover. */
final class Caveats {
    /** With fewer, a share is unsure by more than ten points. */
    private static final int ENOUGH_BACKENDS_SEEN = 100;

    private static final int MOST_NAMED = 3;

    private final Pairing pairing;
    private final List<RunResult> baseline;
    private final List<RunResult> candidate;
    private final List<Comparison.Caveat> found = new ArrayList<>();

    Caveats(Pairing pairing) {
        this.pairing = pairing;
        baseline = pairing.runs(Pairing.Pair::baseline);
        candidate = pairing.runs(Pairing.Pair::candidate);
    }

    void add(String kind, String message) {
        found.add(new Comparison.Caveat(kind, message));
    }

    /** {@code judged} is what the design leaves of the latest revision. */
    void addLeftOut(Arm all, Arm latest, Arm judged) {
        long cutShort = judged.runs().stream()
                .filter(run -> run.status() == RunStatus.INCOMPLETE)
                .count();
        if (cutShort > 0) {
            add(
                    "incomplete-runs",
                    all.name() + " has " + Figures.count(cutShort, "run")
                            + " that ended before the summary, and that count neither as results nor as failures");
        }
        if (judged.excused() > 0) {
            add(
                    "never-started",
                    Figures.count(judged.excused(), "run") + " of " + all.name()
                            + " never reached the first transaction, which counts neither as a result nor as a failure");
        }
        Set<RunResult> counting = Collections.newSetFromMap(new IdentityHashMap<>());
        counting.addAll(latest.runs());
        long older = all.retiredRuns()
                + all.runs().stream()
                        .filter(run -> run.status() != RunStatus.RUNNING && !counting.contains(run))
                        .count();
        if (older > 0) {
            add(
                    "older-revisions",
                    "only the latest revision of " + all.name() + " counts, which leaves out "
                            + Figures.count(older, "run"));
        }
    }

    List<Comparison.Caveat> finish(@Nullable Measurement measurement, Rules rules) {
        if (!pairing.unpaired().isEmpty()) {
            Set<String> varying = Parameters.varying(Stream.concat(
                            pairing.unpaired().stream(),
                            pairing.pairs().stream().map(Pairing.Pair::parameters))
                    .toList());
            add(
                    "unpaired",
                    "only one side has results at "
                            + pairing.unpaired().stream()
                                    .limit(MOST_NAMED)
                                    .map(point -> point.only(name -> varying.isEmpty() || varying.contains(name))
                                            .toString())
                                    .collect(joining("; "))
                            + (pairing.unpaired().size() > MOST_NAMED ? "; and more" : ""));
        }
        if (measurement != null) {
            if (!measurement.repeated()) {
                singleRuns();
            }
            design();
            sparseWaits();
            flaws();
            connecting(measurement, rules);
            pairing.pairs().stream()
                    .flatMap(pair -> Stream.of(pair.baseline(), pair.candidate()))
                    .map(Circumstances::within)
                    .filter(facts -> !facts.isEmpty())
                    .findFirst()
                    .ifPresent(
                            facts -> add("mixed-series", "runs that are pooled differ in " + String.join(", ", facts)));
        }
        return List.copyOf(found);
    }

    private void singleRuns() {
        Sample earlier = Sample.of(Sample.known(
                pairing.pairs(),
                pair -> pair.earlierNoise() == null ? null : pair.earlierNoise().value()));
        String assumed = Figures.rounded(100 * Noise.ASSUMED) + "%";
        add(
                "single-run",
                earlier.size() == 0
                        ? "most points have one run a side, so the noise was not measured: a single point is given "
                                + assumed
                        : "most points have one run a side, so the noise is that of other runs of the same series: "
                                + Figures.fixed(100 * Math.sqrt(earlier.mean()), 1) + "%"
                                + (earlier.size() < pairing.pairs().size()
                                        ? "; a point that has none is given " + assumed
                                        : ""));
    }

    private void design() {
        if (pairing.design() == Comparison.Design.SEQUENTIAL && baseline.size() + candidate.size() > 2) {
            add(
                    "not-interleaved",
                    "one side ran wholly before the other, so any drift of the machine passes for the change; alternate them");
        }
        Set<Long> before = Circumstances.serverStarts(baseline);
        Set<Long> after = Circumstances.serverStarts(candidate);
        if (before.size() == 1 && after.size() == 1 && !before.equals(after)) {
            add(
                    "one-server-start",
                    "each side had one server start, and the memory placement of a start moves all its runs together; restart between runs");
        }
        Circumstances.between(baseline, candidate).stream()
                .filter(difference -> difference.name().equals("tool_version"))
                .findFirst()
                .ifPresent(versions -> add(
                        "tool-version",
                        "the benchmark client differs too: " + versions.baseline() + " against "
                                + versions.candidate()));
    }

    /** One caveat for each kind of finding that makes runs unfit to publish. It quotes that of the latest such run. */
    private void flaws() {
        for (Finding.Kind kind : Conditions.UNFIT) {
            List<RunResult> before = flawed(baseline, kind);
            List<RunResult> after = flawed(candidate, kind);
            Stream.concat(before.stream(), after.stream())
                    .max(Comparator.comparingLong(RunResult::startMs).thenComparing(RunResult::id))
                    .ifPresent(latest -> add(
                            kind.label(),
                            kind.label() + " in " + before.size() + " of the baseline's "
                                    + Figures.count(baseline.size(), "run")
                                    + " and " + after.size() + " of the candidate's " + candidate.size() + "; in run "
                                    + latest.id() + ", "
                                    + flawsOf(latest, kind)
                                            .findFirst()
                                            .orElseThrow()
                                            .message()));
        }
    }

    private static List<RunResult> flawed(List<RunResult> runs, Finding.Kind kind) {
        return runs.stream()
                .filter(run -> flawsOf(run, kind).findAny().isPresent())
                .toList();
    }

    private static Stream<Conditions.Flaw> flawsOf(RunResult run, Finding.Kind kind) {
        return Stream.ofNullable(run.course().conditions())
                .flatMap(conditions -> conditions.flaws().stream())
                .filter(flaw -> flaw.kind() == kind);
    }

    private void sparseWaits() {
        long fewest = Math.round(Math.min(activeBackendsSeen(baseline), activeBackendsSeen(candidate)));
        if (!pairing.paired() && fewest > 0 && fewest < ENOUGH_BACKENDS_SEEN) {
            add(
                    "few-samples",
                    "one side's wait shares rest on only about " + Figures.count(fewest, "sighting")
                            + " of an active backend; run longer");
        }
    }

    private static double activeBackendsSeen(List<RunResult> runs) {
        return runs.stream()
                .mapToDouble(run -> run.course().waits().values().stream()
                                .mapToDouble(Double::doubleValue)
                                .sum()
                        * run.waitLooks())
                .sum();
    }

    private void connecting(Measurement measurement, Rules rules) {
        List<RunResult> all =
                Stream.concat(baseline.stream(), candidate.stream()).toList();
        if (pairing.metric() != Metric.TPS
                || all.stream()
                        .noneMatch(run -> run.tpsWithConnecting() != null
                                && requireNonNullElse(run.tps(), 0.0) > Remark.CONNECT_GAP * run.tpsWithConnecting())) {
            return;
        }
        UnaryOperator<List<RunResult>> counted = runs -> runs.stream()
                .map(run -> RunResult.ofFigures(
                        run.id(),
                        run.variant(),
                        run.parameters(),
                        requireNonNullElse(run.tpsWithConnecting(), 0.0) > 0 ? run.tpsWithConnecting() : run.tps(),
                        null,
                        null))
                .toList();
        Measurement with = requireNonNull(Measurement.of(
                pairing.pairs().stream().map(pair -> pair.map(counted)).toList(), Metric.TPS, rules));
        add(
                "connect-time",
                "connecting took more than 5% of some runs: the change of tps is " + outcome(measurement)
                        + " without that time, and " + outcome(with) + " with it");
    }

    private static String outcome(Measurement measurement) {
        return Figures.signedPct(Estimate.percent(measurement.overall().value())) + " ("
                + measurement.verdict().label() + ")";
    }
}

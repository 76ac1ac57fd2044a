package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A candidate against a baseline. This is also the JSON of compare, so scripts rely on these names.
 *
 * @param message the verdict in one sentence
 * @param changePct the candidate's metric against the baseline's: a ratio of geometric means, each point weighing the same
 * @param evidence an e-value against "no difference", which stays valid however often one looks
 * @param furtherRuns about how many more would settle an inconclusive verdict; null where no sensible number would
 * @param worst the point with the worst change, in a sweep
 * @param onset from this value of the sweep's axis on, every point is surely worse
 * @param blocks how many blocks of a paired study have a result of both sides; null for any other design
 * @param explanation what surely changed for each transaction, in a sentence or two; null where nothing of that is known
 * @param costs first the parts of the latency, and then the work per transaction
 * @param statements in the order of their scripts
 * @param functions the largest changes, with the sure ones first
 */
public record Comparison(
        Verdict verdict,
        String message,
        Metric metric,
        @Nullable Double changePct,
        @Nullable List<Double> intervalPct,
        double confidencePct,
        double evidence,
        @Nullable Integer furtherRuns,
        Spread spread,
        Side baseline,
        Side candidate,
        @Nullable Parameters worst,
        @Nullable Parameters onset,
        List<Point> points,
        int unpairedPoints,
        List<Wait> waits,
        List<Difference> differences,
        List<Caveat> caveats,
        Design design,
        @Nullable Integer blocks,
        @Nullable String explanation,
        List<Figure> costs,
        List<Figure> statements,
        List<Figure> functions) {
    public Comparison {
        requireNonNull(verdict, "verdict is missing");
        requireNonNull(metric, "metric is missing");
        requireNonNull(spread, "spread is missing");
        requireNonNull(baseline, "baseline is missing");
        requireNonNull(candidate, "candidate is missing");
        points = List.copyOf(points);
        waits = List.copyOf(waits);
        differences = List.copyOf(differences);
        caveats = List.copyOf(caveats);
        design = requireNonNullElse(design, Design.UNKNOWN);
        costs = List.copyOf(requireNonNullElse(costs, List.of()));
        statements = List.copyOf(requireNonNullElse(statements, List.of()));
        functions = List.copyOf(requireNonNullElse(functions, List.of()));
    }

    /** A verdict that tells neither its design nor why the sides differ. */
    public Comparison(
            Verdict verdict,
            String message,
            Metric metric,
            @Nullable Double changePct,
            @Nullable List<Double> intervalPct,
            double confidencePct,
            double evidence,
            @Nullable Integer furtherRuns,
            Spread spread,
            Side baseline,
            Side candidate,
            @Nullable Parameters worst,
            @Nullable Parameters onset,
            List<Point> points,
            int unpairedPoints,
            List<Wait> waits,
            List<Difference> differences,
            List<Caveat> caveats) {
        this(
                verdict,
                message,
                metric,
                changePct,
                intervalPct,
                confidencePct,
                evidence,
                furtherRuns,
                spread,
                baseline,
                candidate,
                worst,
                onset,
                points,
                unpairedPoints,
                waits,
                differences,
                caveats,
                Design.UNKNOWN,
                null,
                null,
                List.of(),
                List.of(),
                List.of());
    }

    /** The same verdict with another list of points, and caveats that say so. */
    public Comparison withPoints(List<Point> listed, List<Caveat> allCaveats) {
        return new Comparison(
                verdict,
                message,
                metric,
                changePct,
                intervalPct,
                confidencePct,
                evidence,
                furtherRuns,
                spread,
                baseline,
                candidate,
                worst,
                onset,
                listed,
                unpairedPoints,
                waits,
                differences,
                allCaveats,
                design,
                blocks,
                explanation,
                costs,
                statements,
                functions);
    }

    /** How the runs of the two sides lay in time. */
    public enum Design implements Labelled {
        /** The sides took short turns within blocks, and each block gives one ratio. */
        PAIRED,
        /** Whole runs of the sides alternated. */
        INTERLEAVED,
        /** One side ran wholly before the other. */
        SEQUENTIAL,
        /** The inputs do not tell when they ran. */
        UNKNOWN
    }

    /** The candidate's run-to-run noise against the baseline's. */
    public enum Spread implements Labelled {
        STEADIER,
        NOISIER,
        SAME,
        UNKNOWN
    }

    /**
     * One side. Its figures are geometric means over the points that both sides have, so they are shown only for one point.
     *
     * @param runs all that count, also at unpaired points
     * @param cvPct between the runs of a point; the root mean square over the points
     */
    public record Side(
            String name,
            int runs,
            int failed,
            @Nullable Double tps,
            @Nullable Double latencyMs,
            @Nullable Double stddevMs,
            @Nullable Double cvPct,
            @Nullable Parameters peak) {}

    /**
     * One set of parameters that both sides ran. Its interval is widened for the number of points.
     *
     * @param waits the few shares that moved most here
     * @param ratioSdPct in a paired study, the standard deviation of the logarithm of a block's ratio
     */
    public record Point(
            Parameters parameters,
            Cell baseline,
            Cell candidate,
            double changePct,
            List<Double> intervalPct,
            Verdict verdict,
            List<Wait> waits,
            @Nullable Double ratioSdPct) {
        public Point {
            waits = List.copyOf(requireNonNullElse(waits, List.of()));
        }

        public Point(
                Parameters parameters,
                Cell baseline,
                Cell candidate,
                double changePct,
                List<Double> intervalPct,
                Verdict verdict) {
            this(parameters, baseline, candidate, changePct, intervalPct, verdict, List.of(), null);
        }

        public Point withWaits(List<Wait> moved) {
            return new Point(parameters, baseline, candidate, changePct, intervalPct, verdict, moved, ratioSdPct);
        }

        /** Such as "LWLock:WALWrite 12% -> 40%, CPU 60% -> 30%"; empty without samples. */
        public String describeWaits() {
            return waits.stream()
                    .map(wait -> wait.name() + " " + Figures.fixed(100 * wait.baseline(), 0) + "% -> "
                            + Figures.fixed(100 * wait.candidate(), 0) + "%")
                    .collect(joining(", "));
        }
    }

    /**
     * One side's runs at one point.
     *
     * @param value the geometric mean of the metric
     * @param sdPct the standard deviation of the metric's logarithm, which is close to the CV
     */
    public record Cell(int runs, double value, @Nullable Double sdPct) {}

    /**
     * Where the waiting was.
     *
     * @param unit "share" of the active backends' time, or "blocks_per_acquisition"
     * @param changePct null where the baseline had none, or it was seen too seldom
     */
    public record Wait(
            String name,
            String unit,
            double baseline,
            double candidate,
            @Nullable Double changePct) {}

    /** A parameter, setting, version or fact of the host in which the sides differ. */
    public record Difference(String name, String baseline, String candidate) {}

    /** Something that the interval does not cover. */
    public record Caveat(String kind, String message) {}
}

package dev.pgtremor.dashboards;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the front end shows apart from one run's charts.
 *
 * @param runs newest first
 * @param findings those across runs that hold now
 * @param details by the id of their verdict
 */
public record Overview(
        List<Row> runs,
        List<SeriesSnapshot> series,
        List<VerdictSnapshot> verdicts,
        List<Finding> findings,
        List<HistorySnapshot> histories,
        Map<String, VerdictRuns.Shown> details) {
    public Overview(
            List<Row> runs,
            List<SeriesSnapshot> series,
            List<VerdictSnapshot> verdicts,
            List<Finding> findings,
            List<HistorySnapshot> histories) {
        this(runs, series, verdicts, findings, histories, Map.of());
    }

    public Overview(
            List<Row> runs, List<SeriesSnapshot> series, List<VerdictSnapshot> verdicts, List<Finding> findings) {
        this(runs, series, verdicts, findings, List.of());
    }

    /**
     * A run in a list.
     *
     * @param series null unless the run counts in one
     * @param file the name of the file that it was read from
     */
    public record Row(
            String id,
            long startMs,
            String experiment,
            String variant,
            RunStatus status,
            boolean excluded,
            @Nullable String series,
            Parameters parameters,
            @Nullable Double tps,
            @Nullable Double latencyMs,
            double elapsedS,
            long findings,
            @Nullable String revision,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean rateLimited,
            @Nullable String file,
            @Nullable String note) {
        public Row(
                String id,
                long startMs,
                String experiment,
                String variant,
                RunStatus status,
                boolean excluded,
                @Nullable String series,
                Parameters parameters,
                @Nullable Double tps,
                @Nullable Double latencyMs,
                double elapsedS,
                long findings) {
            this(
                    id,
                    startMs,
                    experiment,
                    variant,
                    status,
                    excluded,
                    series,
                    parameters,
                    tps,
                    latencyMs,
                    elapsedS,
                    findings,
                    null,
                    false,
                    null,
                    null);
        }

        public static Row of(RunResult run, boolean excluded, long findings) {
            boolean counts = run.status() == RunStatus.COMPLETE
                    && !excluded
                    && !run.course().retimed();
            return new Row(
                    run.id(),
                    run.startMs(),
                    run.experiment(),
                    run.variant(),
                    run.status(),
                    excluded,
                    counts ? Series.Key.of(run).id() : null,
                    run.parameters(),
                    run.tps(),
                    run.latencyMs(),
                    run.elapsedS(),
                    findings,
                    run.revision(),
                    run.course().rateLimited(),
                    null,
                    null);
        }

        /** The same run, with the file that it was read from and the user's note. */
        public Row annotated(@Nullable String fileName, @Nullable String text) {
            return new Row(
                    id,
                    startMs,
                    experiment,
                    variant,
                    status,
                    excluded,
                    series,
                    parameters,
                    tps,
                    latencyMs,
                    elapsedS,
                    findings,
                    revision,
                    rateLimited,
                    fileName,
                    text);
        }
    }

    /** Keeps those conclusions that hold. */
    public static Overview of(List<Row> runs, Collection<? extends Conclusion> conclusions) {
        List<? extends Conclusion> holding = conclusions.stream()
                .filter(conclusion -> !conclusion.equals(conclusion.withdrawn()))
                .toList();
        return new Overview(
                runs,
                only(SeriesSnapshot.class, holding),
                only(VerdictSnapshot.class, holding),
                only(Finding.class, holding),
                only(HistorySnapshot.class, holding));
    }

    /** With the details of these verdicts. */
    Overview with(List<VerdictRuns> judged) {
        Map<String, VerdictRuns.Shown> shown = new TreeMap<>();
        judged.forEach(verdict -> shown.put(verdict.id(), verdict.shown()));
        return new Overview(runs, series, verdicts, findings, histories, shown);
    }

    private static <T> List<T> only(Class<T> type, List<? extends Conclusion> all) {
        return all.stream().filter(type::isInstance).map(type::cast).toList();
    }
}

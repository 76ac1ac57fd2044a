package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hosts a run's analysis outside the pipeline, and keeps the latest of what it says. */
public final class RunFollower {
    private final RunAnalysis analysis;
    private final Consumer<String> warnings;
    private final Map<String, Finding> findings = new LinkedHashMap<>();
    private @Nullable RunResult result;

    /** For a host that need not hear of a detector that fails, because the user has been warned by another. */
    public RunFollower(Event first) {
        this(first, warning -> {});
    }

    /** {@code warnings} is called once for each detector or cause rule that fails. */
    public RunFollower(Event first, Consumer<String> warnings) {
        this.warnings = warnings;
        analysis = new RunAnalysis(first);
        keep(analysis.accept(first));
    }

    /** Returns the findings that the event changed. */
    public List<Finding> accept(Event event) {
        return keep(analysis.accept(event));
    }

    /** The report of a run that is still going. */
    public RunReport soFar() {
        return analysis.ended() ? finish() : new RunReport(analysis.running(), inOrder());
    }

    /** The report of a run of which no more will come. */
    public RunReport finish() {
        keep(analysis.cutShort());
        return new RunReport(requireNonNull(result), inOrder());
    }

    /** By their start, for some are raised only when the run has ended. */
    private List<Finding> inOrder() {
        return findings.values().stream()
                .sorted(Comparator.comparingLong(Finding::timeMs).thenComparing(Finding::id))
                .toList();
    }

    private List<Finding> keep(List<Snapshot> snapshots) {
        analysis.drainWarnings(warnings);
        List<Finding> changed = new ArrayList<>();
        for (Snapshot snapshot : snapshots) {
            if (snapshot instanceof Finding finding) {
                findings.put(finding.id(), finding);
                changed.add(finding);
            } else if (snapshot instanceof RunResult latest) {
                result = latest;
            }
        }
        return changed;
    }
}

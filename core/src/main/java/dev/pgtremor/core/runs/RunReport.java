package dev.pgtremor.core.runs;

import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import java.util.List;

/** A run's latest result, and the latest version of each of its findings. */
public record RunReport(RunResult result, List<Finding> findings) {
    public RunReport {
        findings = List.copyOf(findings);
    }

    /** The findings that a reader is shown: all but the parts of recurring ones. */
    public List<Finding> withoutParts() {
        return findings.stream().filter(finding -> finding.partOf() == null).toList();
    }
}

package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.results.Comparison;
import org.apache.commons.statistics.distribution.HypergeometricDistribution;

/** How many runs of each side failed, and how many finished. */
record Failures(int baselineFailed, int baselineFinished, int candidateFailed, int candidateFinished) {
    /** Laxer than the test on throughput, because a crashing patch that wins costs more than a false alarm. */
    private static final double ALPHA = 0.05;

    static Failures of(Arm baseline, Arm candidate) {
        return new Failures(
                baseline.failed(),
                baseline.complete().size(),
                candidate.failed(),
                candidate.complete().size());
    }

    static Failures of(Comparison comparison) {
        return new Failures(
                comparison.baseline().failed(),
                comparison.baseline().runs(),
                comparison.candidate().failed(),
                comparison.candidate().runs());
    }

    boolean makeARegression() {
        return onlyTheCandidates() || surelyMoreOfTheCandidates();
    }

    boolean onlyTheCandidates() {
        return candidateFailed > 0 && baselineFailed == 0 && baselineFinished > 0;
    }

    /** Fisher's exact test, one-sided. */
    boolean surelyMoreOfTheCandidates() {
        int candidateRuns = candidateFailed + candidateFinished;
        return candidateFailed > 0
                && baselineFinished > 0
                && HypergeometricDistribution.of(
                                        baselineFailed + baselineFinished + candidateRuns,
                                        baselineFailed + candidateFailed,
                                        candidateRuns)
                                .survivalProbability(candidateFailed - 1)
                        <= ALPHA;
    }
}

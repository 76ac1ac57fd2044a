package dev.pgtremor.jobs;

import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.history.RetiredRevisions;
import java.util.Map;

/**
 * What the fluctuation job stores of an experiment besides its runs, exclusions and conclusions. Checkpoints hold this
 * class's name, so it must not be renamed or moved.
 *
 * @param stateVersion the layout of all the experiment's state
 * @param version that of the newest conclusions: about the time at which the last record was published
 * @param runs how many are stored
 * @param retired by variant
 * @param rebuildUntilMs until this time, a rebuild may be sending all the experiment's runs again
 */
record ExperimentHeader(
        int stateVersion,
        long version,
        int runs,
        Experiment.Memory memory,
        Map<String, RetiredRevisions> retired,
        long rebuildUntilMs) {
    static final int STATE_VERSION = 2;
    static final ExperimentHeader EMPTY =
            new ExperimentHeader(STATE_VERSION, 0, 0, Experiment.Memory.NONE, Map.of(), 0);

    ExperimentHeader {
        if (stateVersion > STATE_VERSION) {
            throw new IllegalArgumentException("it has version " + stateVersion + ", and this pgtremor reads up to "
                    + STATE_VERSION + "; upgrade pgtremor");
        }
        retired = Map.copyOf(retired);
    }

    ExperimentHeader after(long newVersion, Experiment experiment, Map<String, RetiredRevisions> nowRetired) {
        return new ExperimentHeader(
                STATE_VERSION, newVersion, experiment.runs().size(), experiment.memory(), nowRetired, rebuildUntilMs);
    }

    ExperimentHeader rebuildingUntil(long timeMs) {
        return new ExperimentHeader(STATE_VERSION, version, runs, memory, retired, timeMs);
    }

    boolean rebuilding() {
        return version < rebuildUntilMs;
    }
}

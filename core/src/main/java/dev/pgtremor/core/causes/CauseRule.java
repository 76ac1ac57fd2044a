package dev.pgtremor.core.causes;

import java.util.Optional;

/** Weighs the evidence for one cause of an episode. A rule keeps no state, and is listed in {@link CauseRules}. */
interface CauseRule {
    /** Returns nothing unless the evidence is unusual for this run. Whether it is large enough is decided elsewhere. */
    Optional<Evidence> weigh(EpisodeSamples samples);
}

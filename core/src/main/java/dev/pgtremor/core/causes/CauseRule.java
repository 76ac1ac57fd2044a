package dev.pgtremor.core.causes;

import java.util.Optional;

/** Weighs the evidence for one cause of an episode. A rule keeps no state, and is listed in {@link CauseRules}. */
interface CauseRule {
    /** The samples around an episode, from each of the three samplers. */
    record Samples(SampleWindow server, SampleWindow waits, SampleWindow host, Suspicion episode) {}

    /** Returns nothing unless the evidence is both unusual for this run and large enough. */
    Optional<Evidence> weigh(Samples samples);

    /** Puts this rule's evidence into words, for the finding's message. */
    String describe(Evidence evidence);
}

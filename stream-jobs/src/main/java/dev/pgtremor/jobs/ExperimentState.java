package dev.pgtremor.jobs;

import dev.pgtremor.core.experiments.Bulletin;
import dev.pgtremor.core.experiments.Experiment;

/** What the fluctuation job knows of one experiment, and what it has said of it. A stored format. */
record ExperimentState(Experiment experiment, Bulletin bulletin) {}

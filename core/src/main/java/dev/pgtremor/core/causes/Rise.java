package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import java.util.function.ToDoubleFunction;

/**
 * A figure that was higher during an episode than is usual for the run.
 *
 * @param level the mean of the higher half of the episode's samples, since an episode begins and ends in mid-sample
 */
record Rise(ToDoubleFunction<TimedSample> figure, double usual, double level) {
    /** By how much one sample lies above the usual; 0 if it does not, or lacks the figure. */
    double excess(TimedSample sample) {
        double excess = figure.applyAsDouble(sample) - usual;
        return excess > 0 ? excess : 0;
    }

    double excess() {
        return level - usual;
    }

    /** Such as "from 2 to 14". */
    String fromTo() {
        return "from " + Figures.rounded(usual) + " to " + Figures.rounded(level);
    }
}

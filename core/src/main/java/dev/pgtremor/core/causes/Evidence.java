package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;

/**
 * What speaks for a cause: a sampled figure or a wait event, with its usual level and its level during the episode.
 *
 * @param capacity the CPUs or the clients that the level is to be held against; 0 if there are none
 */
record Evidence(String cause, String figure, double usual, double level, double capacity) {
    /** Such as "from 2 to 14". */
    String fromTo() {
        return "from " + Figures.rounded(usual) + " to " + Figures.rounded(level);
    }
}

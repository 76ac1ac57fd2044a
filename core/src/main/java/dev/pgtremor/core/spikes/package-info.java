/** Finds spikes, stalls and shifts in a run's intervals. The method is set out in docs/detection.md. */
@NullMarked
package dev.pgtremor.core.spikes;

import org.jspecify.annotations.NullMarked;

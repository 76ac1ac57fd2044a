/** Whether a run is fit to publish: what held for much of it and makes its figures mean less, each with its remedy. */
@NullMarked
package dev.pgtremor.core.fitness;

import org.jspecify.annotations.NullMarked;

/** Faults injected into real runs, and a score of the causes that they get. */
@NullMarked
package dev.pgtremor.benchmarks.causes;

import org.jspecify.annotations.NullMarked;

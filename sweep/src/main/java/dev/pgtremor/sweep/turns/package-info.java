/** Makes two benchmarks take turns on the same CPUs: pinning, stopping and continuing their processes. */
@NullMarked
package dev.pgtremor.sweep.turns;

import org.jspecify.annotations.NullMarked;

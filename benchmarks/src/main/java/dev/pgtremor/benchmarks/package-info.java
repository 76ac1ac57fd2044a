/** Measures cost and accuracy. Not shipped. */
@NullMarked
package dev.pgtremor.benchmarks;

import org.jspecify.annotations.NullMarked;

/** The figures of a benchmark that runs only in its turns: its clock, its transactions and its samples. */
@NullMarked
package dev.pgtremor.producers.turns;

import org.jspecify.annotations.NullMarked;

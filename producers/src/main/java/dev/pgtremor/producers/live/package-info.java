/** Runs a benchmark, or reads one from a pipe, and records it as it goes. */
@NullMarked
package dev.pgtremor.producers.live;

import org.jspecify.annotations.NullMarked;

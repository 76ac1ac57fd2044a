/** Profiles a server with perf, and turns its samples into folded stacks. */
@NullMarked
package dev.pgtremor.producers.profiling;

import org.jspecify.annotations.NullMarked;

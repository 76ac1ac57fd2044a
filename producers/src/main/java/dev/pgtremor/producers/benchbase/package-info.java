/** Reads the result files of BenchBase. */
@NullMarked
package dev.pgtremor.producers.benchbase;

import org.jspecify.annotations.NullMarked;

/** The Flink jobs: thin operators that keep core's analysis in keyed state. */
@NullMarked
package dev.pgtremor.jobs;

import org.jspecify.annotations.NullMarked;

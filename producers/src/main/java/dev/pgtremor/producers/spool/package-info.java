/** Keeps a benchmark's output for the case that run is killed, and completes the archive from it. */
@NullMarked
package dev.pgtremor.producers.spool;

import org.jspecify.annotations.NullMarked;

/** What a pgbench command line says. */
@NullMarked
package dev.pgtremor.producers.pgbench;

import org.jspecify.annotations.NullMarked;

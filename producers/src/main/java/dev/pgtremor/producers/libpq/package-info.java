/** Finds a database the way libpq does, so that the sampler goes where pgbench goes. */
@NullMarked
package dev.pgtremor.producers.libpq;

import org.jspecify.annotations.NullMarked;

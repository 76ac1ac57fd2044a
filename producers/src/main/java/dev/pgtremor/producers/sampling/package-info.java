/** Samples of the database server and of this host. */
@NullMarked
package dev.pgtremor.producers.sampling;

import org.jspecify.annotations.NullMarked;

/** Finds, fetches and supervises outside programs. */
@NullMarked
package dev.pgtremor.programs;

import org.jspecify.annotations.NullMarked;

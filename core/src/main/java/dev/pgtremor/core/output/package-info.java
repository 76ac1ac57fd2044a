/** Reads what benchmark tools print, a line at a time. */
@NullMarked
package dev.pgtremor.core.output;

import org.jspecify.annotations.NullMarked;

/** Gathers like episodes that keep coming into one finding. */
@NullMarked
package dev.pgtremor.core.recurrence;

import org.jspecify.annotations.NullMarked;

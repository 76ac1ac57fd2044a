/** Runs, comparisons and histories as text and as JSON. */
@NullMarked
package dev.pgtremor.cli.rendering;

import org.jspecify.annotations.NullMarked;

/** Runs as CSV and as folded stacks, and their command. */
@NullMarked
package dev.pgtremor.cli.export;

import org.jspecify.annotations.NullMarked;

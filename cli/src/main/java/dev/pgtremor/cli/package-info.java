/** The pgtremor command: options, wiring and printing. */
@NullMarked
package dev.pgtremor.cli;

import org.jspecify.annotations.NullMarked;

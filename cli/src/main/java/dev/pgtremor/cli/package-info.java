/** The entry point of the pgtremor command. The packages below it are its implementation, and not an API. */
@NullMarked
package dev.pgtremor.cli;

import org.jspecify.annotations.NullMarked;

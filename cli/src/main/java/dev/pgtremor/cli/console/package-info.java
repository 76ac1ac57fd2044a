/** The process's streams, signals, logs and exit status. */
@NullMarked
package dev.pgtremor.cli.console;

import org.jspecify.annotations.NullMarked;

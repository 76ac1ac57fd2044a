/** The sweep command. */
@NullMarked
package dev.pgtremor.cli.sweeps;

import org.jspecify.annotations.NullMarked;

/** The commands that read past runs: analyze, compare, history and runs. */
@NullMarked
package dev.pgtremor.cli.analysis;

import org.jspecify.annotations.NullMarked;

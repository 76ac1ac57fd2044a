/** The commands that record a live benchmark: run and agent. */
@NullMarked
package dev.pgtremor.cli.recording;

import org.jspecify.annotations.NullMarked;

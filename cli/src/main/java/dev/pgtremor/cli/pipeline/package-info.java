/** The commands that start, check and feed the pipeline. */
@NullMarked
package dev.pgtremor.cli.pipeline;

import org.jspecify.annotations.NullMarked;

/** Reads a plan's YAML file. */
@NullMarked
package dev.pgtremor.sweep.planfile;

import org.jspecify.annotations.NullMarked;

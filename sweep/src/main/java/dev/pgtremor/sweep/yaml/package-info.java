/** Reads YAML with checked keys, and errors that name the file and the line. Plans and config.yaml both use it. */
@NullMarked
package dev.pgtremor.sweep.yaml;

import org.jspecify.annotations.NullMarked;

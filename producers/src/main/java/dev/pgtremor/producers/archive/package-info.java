/** Archives: one file of JSON Lines a run, from which all else can be rebuilt. */
@NullMarked
package dev.pgtremor.producers.archive;

import org.jspecify.annotations.NullMarked;

/** The list of the benchmark tools that pgtremor knows. */
@NullMarked
package dev.pgtremor.producers;

import org.jspecify.annotations.NullMarked;

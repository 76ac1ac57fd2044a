/** The seam for benchmark tools, and what their command lines have in common. */
@NullMarked
package dev.pgtremor.producers.tools;

import org.jspecify.annotations.NullMarked;

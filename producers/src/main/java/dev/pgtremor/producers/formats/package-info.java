/** The seam for forms of file: what a reader is given, and where it puts what it finds. */
@NullMarked
package dev.pgtremor.producers.formats;

import org.jspecify.annotations.NullMarked;

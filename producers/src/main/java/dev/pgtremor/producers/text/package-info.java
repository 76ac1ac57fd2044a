/** Files as people save them, read as lines. */
@NullMarked
package dev.pgtremor.producers.text;

import org.jspecify.annotations.NullMarked;

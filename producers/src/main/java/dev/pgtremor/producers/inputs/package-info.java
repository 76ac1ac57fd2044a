/** Past runs, from archives and logs. */
@NullMarked
package dev.pgtremor.producers.inputs;

import org.jspecify.annotations.NullMarked;

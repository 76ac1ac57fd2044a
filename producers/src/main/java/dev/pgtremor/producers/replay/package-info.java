/** Past runs through the pipeline again. */
@NullMarked
package dev.pgtremor.producers.replay;

import org.jspecify.annotations.NullMarked;

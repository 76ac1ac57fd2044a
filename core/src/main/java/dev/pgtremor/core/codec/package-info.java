/** The one JSON encoding of archives, topics and the jobs' state. */
@NullMarked
package dev.pgtremor.core.codec;

import org.jspecify.annotations.NullMarked;

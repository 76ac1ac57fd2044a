/** The counts that a server built with LWLOCK_STATS prints. */
@NullMarked
package dev.pgtremor.core.locks;

import org.jspecify.annotations.NullMarked;

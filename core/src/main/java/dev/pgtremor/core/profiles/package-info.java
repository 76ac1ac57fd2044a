/** Folded stacks, the own time of functions, and the functions that rose in an episode. */
@NullMarked
package dev.pgtremor.core.profiles;

import org.jspecify.annotations.NullMarked;

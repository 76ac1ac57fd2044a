/** What every module shares: failures that a user can act on, and numbers as text. */
@NullMarked
package dev.pgtremor.core;

import org.jspecify.annotations.NullMarked;

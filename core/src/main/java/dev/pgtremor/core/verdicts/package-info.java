/** Whether a difference between runs is real. The method is set out in docs/verdicts.md. */
@NullMarked
package dev.pgtremor.core.verdicts;

import org.jspecify.annotations.NullMarked;

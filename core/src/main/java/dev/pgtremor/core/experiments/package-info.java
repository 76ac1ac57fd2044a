/** What a set of runs says: series, their findings, and verdicts against the baseline. */
@NullMarked
package dev.pgtremor.core.experiments;

import org.jspecify.annotations.NullMarked;

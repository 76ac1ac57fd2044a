/** The few statistics that verdicts rest on. */
@NullMarked
package dev.pgtremor.core.stats;

import org.jspecify.annotations.NullMarked;

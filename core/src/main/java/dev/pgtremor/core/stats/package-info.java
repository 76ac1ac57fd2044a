/** The few statistics that detectors and verdicts rest on. */
@NullMarked
package dev.pgtremor.core.stats;

import org.jspecify.annotations.NullMarked;

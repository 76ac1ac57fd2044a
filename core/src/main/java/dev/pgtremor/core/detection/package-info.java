/** The seam that detectors plug into. Their list is in {@code runs.Detectors}. */
@NullMarked
package dev.pgtremor.core.detection;

import org.jspecify.annotations.NullMarked;

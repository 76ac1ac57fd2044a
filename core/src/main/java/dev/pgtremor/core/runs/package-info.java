/** One run's events in, its findings and its result out. */
@NullMarked
package dev.pgtremor.core.runs;

import org.jspecify.annotations.NullMarked;

/** Real paired studies with known answers: how soon and how rightly they are judged, and explained. */
@NullMarked
package dev.pgtremor.benchmarks.paired;

import org.jspecify.annotations.NullMarked;

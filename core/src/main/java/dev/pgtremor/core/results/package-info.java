/** What the analysis concludes, as whole snapshots. These records are a stored format too. */
@NullMarked
package dev.pgtremor.core.results;

import org.jspecify.annotations.NullMarked;

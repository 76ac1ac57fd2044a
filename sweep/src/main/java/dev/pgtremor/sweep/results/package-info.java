/** What a sweep would do, and what it found. */
@NullMarked
package dev.pgtremor.sweep.results;

import org.jspecify.annotations.NullMarked;

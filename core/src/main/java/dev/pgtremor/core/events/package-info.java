/** What a run consists of. These records are the stored format: add fields, and never rename one. */
@NullMarked
package dev.pgtremor.core.events;

import org.jspecify.annotations.NullMarked;

/** Results as people paste them: tables, and files of bare numbers. */
@NullMarked
package dev.pgtremor.core.tables;

import org.jspecify.annotations.NullMarked;

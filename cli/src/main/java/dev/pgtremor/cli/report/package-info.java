/** The HTML report and its command. */
@NullMarked
package dev.pgtremor.cli.report;

import org.jspecify.annotations.NullMarked;

/** A result as a mail to a list: how it was measured, and then what was found. */
@NullMarked
package dev.pgtremor.cli.mail;

import org.jspecify.annotations.NullMarked;

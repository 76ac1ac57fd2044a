/** What the commands share: their base class, common options, and the wiring of a home. */
@NullMarked
package dev.pgtremor.cli.command;

import org.jspecify.annotations.NullMarked;

/** The demo and its command. */
@NullMarked
package dev.pgtremor.cli.demo;

import org.jspecify.annotations.NullMarked;

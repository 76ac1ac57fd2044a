/** Follows PostgreSQL's own log, and turns the entries that can explain a finding into events. */
@NullMarked
package dev.pgtremor.producers.serverlog;

import org.jspecify.annotations.NullMarked;

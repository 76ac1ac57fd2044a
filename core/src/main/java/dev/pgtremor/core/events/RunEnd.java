package dev.pgtremor.core.events;

import org.jspecify.annotations.Nullable;

/**
 * The last event of a run whose writer lived to see the end.
 *
 * @param exitStatus null for a pipe or a log
 * @param interrupted the user stopped it, which is not the benchmark's failure
 */
public record RunEnd(@Nullable Integer exitStatus, boolean interrupted) implements Payload {}

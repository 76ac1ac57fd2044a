package dev.pgtremor.core.events;

import org.jspecify.annotations.Nullable;

/**
 * The session or process behind a cause. Each part is null where it is not known, and all its text is the user's.
 *
 * @param relation the one that the session holds a lock on
 * @param queryId text, since JSON readers round a number of 64 bits
 * @param process the name of the operating system's process
 * @param query recorded only when asked for
 */
public record Culprit(
        @Nullable Long pid,
        @Nullable String application,
        @Nullable String user,
        @Nullable String relation,
        @Nullable String queryId,
        @Nullable String process,
        @Nullable String query) {}

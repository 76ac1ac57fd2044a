package dev.pgtremor.producers.serverlog;

import org.jspecify.annotations.Nullable;

/**
 * One entry of the log, in whichever form it was written. A part that it lacks is empty.
 *
 * @param stamp text that may hold the time, such as the whole of log_line_prefix
 * @param reading when its first line was read
 */
record Entry(
        String stamp,
        Reading reading,
        @Nullable Integer pid,
        String severity,
        String sqlState,
        String message,
        String detail,
        String context,
        String statement) {}

package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

/**
 * One numbered fact about a run: a line of its archive, and a record of the telemetry topic.
 *
 * @param seq the place in the run, from 0 and without gaps
 * @param timeMs epoch time; for an interval, its end
 * @param experiment repeated from the run's start, like the variant, so that a sink needs no state
 */
public record Event(String run, long seq, long timeMs, String source, String experiment, String variant, Payload data) {
    /** The source of what the benchmark tool said, and of the run's start and end. */
    public static final String CLIENT = "client";

    public static final String SERVER = "server";
    public static final String HOST = "host";
    /** The server's log, as the run's own writer reads it. */
    public static final String SERVER_LOG = "server-log";
    /** Samples of the database and its host, from an agent there. */
    public static final String AGENT = "agent";
    /** What {@link #HOST} becomes once an agent shows that the database is elsewhere. */
    public static final String CLIENT_HOST = "client-host";
    /** The sum of {@link #CLIENT} and of the processes that joined it, which are client-2, client-3 and so on. */
    public static final String COMBINED = "all";

    private static final int LONGEST_RUN_ID = 128;

    public Event {
        requireNonNull(source, "source is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(variant, "variant is missing");
        requireNonNull(data, "data is missing");
        if (!isRunId(requireNonNull(run, "run is missing")) || seq < 0) {
            throw new IllegalArgumentException("the run id or the sequence number is not valid");
        }
    }

    /** Run ids go into file names, URLs and dashboard queries unescaped: ASCII letters and digits, and after the first also ".", "_" and "-". */
    public static boolean isRunId(String text) {
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (!(letter < 128 && Character.isLetterOrDigit(letter)) && (i == 0 || "._-".indexOf(letter) < 0)) {
                return false;
            }
        }
        return !text.isEmpty() && text.length() <= LONGEST_RUN_ID;
    }
}

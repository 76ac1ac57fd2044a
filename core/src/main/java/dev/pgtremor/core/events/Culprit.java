package dev.pgtremor.core.events;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The session or process behind a cause. Each part is null where it is not known, and all its text is the user's. A sample
 * holds its suspects under the roles that are named here.
 *
 * @param relation the one that the session holds a lock on
 * @param queryId text, since JSON readers round a number of 64 bits
 * @param process the name of the operating system's process, or what stands in for a session: "replication slot s1"
 * @param query recorded only when asked for
 */
public record Culprit(
        @Nullable Long pid,
        @Nullable String application,
        @Nullable String user,
        @Nullable String relation,
        @Nullable String queryId,
        @Nullable String process,
        @Nullable String query) {
    /** The root of a queue for a lock, where that is no backend of the benchmark. */
    public static final String BLOCKER = "blocker";
    /** The root of a queue that consists of the benchmark's backends alone. */
    public static final String OWN_BLOCKER = "own_blocker";
    /** Of the other sessions at work, the one with the oldest statement. */
    public static final String QUERY = "query";
    /** A vacuum at work. */
    public static final String VACUUM = "vacuum";
    /** One of the other sessions that have just connected. */
    public static final String CONNECTIONS = "connections";
    /** A synchronous standby. */
    public static final String STANDBY = "standby";
    /** What holds back the xmin horizon. */
    public static final String XMIN = "xmin";
    /** Of the host's other processes, the one that took the most CPU time. */
    public static final String CPU = "cpu";
    /** Of the host's other processes, the one that read and wrote the most. */
    public static final String IO = "io";
    /** A process of the server that was stopped. */
    public static final String STOPPED = "stopped";

    public static Culprit ofProcess(@Nullable Long pid, String name) {
        return new Culprit(pid, null, null, null, null, name, null);
    }

    /** Such as "pid 21209 (migration)" or "replication slot s1", with no control characters. */
    public String who() {
        String name = Stream.of(process, application, user == null ? null : "user " + user)
                .filter(Objects::nonNull)
                .filter(text -> !text.isEmpty())
                .limit(process != null && application != null ? 2 : 1)
                .map(Figures::printable)
                .collect(joining(" "));
        return pid == null ? name : "pid " + pid + (name.isEmpty() ? "" : " (" + name + ")");
    }
}

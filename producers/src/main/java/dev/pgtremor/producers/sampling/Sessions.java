package dev.pgtremor.producers.sampling;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The latest look at the server's processes, which {@link ActivityView} takes and the views after it build on. */
final class Sessions {
    /** Whether this round trip holds a look. A query that shares it reads the server's copy of all processes for free. */
    boolean looking;

    private final Subject subject;
    private final BenchmarkBackends benchmark;
    private List<SessionGroup> all = List.of();
    private List<SessionGroup> own = List.of();
    private @Nullable Instant lateAfter;
    private String query = SessionGroup.query(null);
    private long looks;

    Sessions(Subject subject) {
        this.subject = subject;
        benchmark = new BenchmarkBackends(subject);
    }

    String query() {
        if (!Objects.equals(lateAfter, benchmark.lateAfter())) {
            lateAfter = benchmark.lateAfter();
            query = SessionGroup.query(lateAfter);
        }
        return query;
    }

    void update(List<SessionGroup> look) {
        looks++;
        benchmark.update(look);
        all = look;
        own = look.stream()
                .filter(group -> group.client() && benchmark.include(group.identity(), group.late()))
                .toList();
        own.stream()
                .filter(group -> !group.waitsForALock())
                .max(Comparator.comparingDouble(group -> Math.max(group.oldestMs(), holdsLocks(group))))
                .ifPresent(group -> subject.benchmarksBackend = group.pid());
    }

    /** How many looks there have been. */
    long looks() {
        return looks;
    }

    List<SessionGroup> all() {
        return all;
    }

    /** The benchmark's backends. */
    List<SessionGroup> own() {
        return own;
    }

    /** Whether a session that connected at this epoch time is one of the benchmark's. */
    boolean own(SessionGroup.Identity identity, double connectedMs) {
        return benchmark.include(identity, lateAfter != null && connectedMs > lateAfter.toEpochMilli());
    }

    /** Whether these are other sessions or their parallel workers. None is, until the benchmark's have been found. */
    boolean foreign(SessionGroup group) {
        if (!benchmark.found() || group.vacuuming()) {
            return false;
        }
        return group.type().equals("parallel worker")
                ? !benchmark.include(group.identity(), false)
                : group.type().equals("client backend") && !benchmark.include(group.identity(), group.late());
    }

    /** A session with short statements is idle at most looks, so one that has just ended a statement counts too. */
    static int atWork(SessionGroup group) {
        return group.working() ? group.count() : group.active() ? 0 : group.turning();
    }

    private static double holdsLocks(SessionGroup group) {
        return group.state().startsWith("idle in transaction") ? group.silentMs() : 0;
    }
}

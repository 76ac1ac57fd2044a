package dev.pgtremor.producers.sampling;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a server's processes have used since the first reading. The CPU time and the faults of a process that has ended
 * are with the postmaster, so they are never lost. Its time in the run queue and its switches since its last reading are.
 */
final class ServerTally {
    /** A server that forks or reaps all the time is taken as it is after so many tries. */
    private static final int MOST_TRIES = 3;

    /** Where processes that were never seen did more of the work than this, they were backends or parallel workers. */
    private static final double SHORT_LIVED_SHARE = 0.1;

    private record Seen(TaskCounts counts, @Nullable String kind) {
        boolean servesClients() {
            return kind == null || kind.equals(ServerProcesses.BACKEND) || kind.equals(ServerProcesses.PARALLEL_WORKER);
        }
    }

    private final KernelFiles files;
    private final ServerProcesses server;
    private Map<Long, Seen> seen = Map.of();
    private @Nullable TaskCounts reaped;
    private TaskCounts backends = TaskCounts.ZERO;
    private TaskCounts background = TaskCounts.ZERO;
    /** What ended processes used after their last reading, or without any. */
    private TaskCounts unseen = TaskCounts.ZERO;

    private int endedBackends;
    long ignored;

    ServerTally(KernelFiles files, long postmaster) {
        this.files = files;
        server = new ServerProcesses(files, postmaster);
    }

    /** Returns false, and changes nothing, if the postmaster has gone. */
    boolean read() {
        Optional<TaskCounts> before = TaskCounts.ofReaped(files, server.postmaster());
        for (int tries = 1; before.isPresent(); tries++) {
            Map<Long, Seen> current = readAll();
            // A process that is reaped in between would count twice, or not at all.
            Optional<TaskCounts> after = TaskCounts.ofReaped(files, server.postmaster());
            if (after.isPresent() && (after.equals(before) || tries == MOST_TRIES)) {
                advance(current, after.get());
                return true;
            }
            before = after;
        }
        return false;
    }

    int processes() {
        return seen.size();
    }

    int endedBackends() {
        return endedBackends;
    }

    TaskCounts backends() {
        return unseenWereBackends() ? backends.plus(unseenAtLeastZero()) : backends;
    }

    TaskCounts background() {
        return unseenWereBackends() ? background : background.plus(unseenAtLeastZero());
    }

    /** Whether the run queue and the switches are known of nearly all the work. */
    boolean seenAtWork() {
        return unseen.cpuUs() <= SHORT_LIVED_SHARE * (backends.cpuUs() + background.cpuUs()) + 2 * TaskCounts.TICK_US;
    }

    private boolean unseenWereBackends() {
        return endedBackends > 0 || !seenAtWork();
    }

    /** The postmaster's sums are rounded down to ticks. */
    private TaskCounts unseenAtLeastZero() {
        return new TaskCounts(Math.max(0, unseen.cpuUs()), 0, 0, Math.max(0, unseen.faults()));
    }

    private Map<Long, Seen> readAll() {
        Map<Long, Seen> current = new HashMap<>();
        readOne(server.postmaster(), current);
        for (long pid : server.children()) {
            readOne(pid, current);
        }
        return current;
    }

    private void readOne(long pid, Map<Long, Seen> current) {
        TaskCounts.scheduled(files, "proc/" + pid).ifPresent(counts -> {
            Seen last = seen.get(pid);
            if (last != null && last.counts.cpuUs() == counts.cpuUs()) {
                current.put(pid, last);
                return;
            }
            String kind = last == null ? null : last.kind;
            // Thousands of sessions may stay idle, so a title is not read before it matters.
            String known =
                    kind != null || reaped == null ? kind : server.kindOf(pid).orElse(null);
            TaskCounts.ofProcess(files, pid)
                    .ifPresent(process -> current.put(pid, new Seen(counts.withFaults(process.faults()), known)));
        });
    }

    private void advance(Map<Long, Seen> current, TaskCounts reapedNow) {
        if (reaped != null) {
            unseen = unseen.plus(reapedNow.minus(reaped));
            seen.forEach((pid, last) -> {
                if (!goesOn(last, current.get(pid))) {
                    unseen = unseen.minus(last.counts);
                    endedBackends += last.servesClients() && pid != ignored ? 1 : 0;
                }
            });
            current.forEach((pid, now) -> {
                Seen last = seen.get(pid);
                TaskCounts grown = last != null && goesOn(last, now) ? now.counts.minus(last.counts) : now.counts;
                if (pid != ignored) {
                    backends = now.servesClients() ? backends.plus(grown) : backends;
                    background = now.servesClients() ? background : background.plus(grown);
                }
            });
        }
        seen = current;
        reaped = reapedNow;
    }

    /** If its time fell, its pid has gone to another. */
    private static boolean goesOn(Seen last, @Nullable Seen now) {
        return now != null && now.counts.cpuUs() >= last.counts.cpuUs();
    }
}

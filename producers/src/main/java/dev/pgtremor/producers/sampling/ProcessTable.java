package dev.pgtremor.producers.sampling;

import dev.pgtremor.producers.sampling.HostProcess.Family;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The host's processes, by family. Each is read once when it appears; what is read again is up to the caller. */
final class ProcessTable {
    /** Listing so many processes takes about a millisecond, so a longer list is taken less often than once a second. */
    private static final int LISTED_PER_S = 1500;

    private static final Set<String> SERVER_NAMES = Set.of("postgres", "postmaster");

    private final Subject subject;
    private final long ownPid;
    private final Map<Long, HostProcess> byPid = new HashMap<>();
    private final Map<Family, List<HostProcess>> families = new EnumMap<>(Family.class);
    private String lastPid = "";
    private boolean listed;
    private long listedNanos;
    private long command;
    private long postmaster;
    private boolean changed;

    ProcessTable(Subject subject, long ownPid) {
        this.subject = subject;
        this.ownPid = ownPid;
    }

    /** Notes the processes that have come and gone, and sorts them into families. */
    void update(KernelFiles files, long nanos) {
        // The last field is the pid that was given out last.
        String load = files.text("proc/loadavg");
        String newest = load.substring(load.lastIndexOf(' ') + 1);
        if (!listed || newest.equals(lastPid)) {
            listedNanos = nanos;
        }
        boolean affordable = byPid.size() <= LISTED_PER_S || (nanos - listedNanos) / 1e9 * LISTED_PER_S >= byPid.size();
        if (!listed || (!newest.equals(lastPid) && affordable)) {
            list(files, nanos);
            lastPid = newest;
        }
        HostProcess backend = byPid.get(subject.samplersBackend);
        long parent = backend != null && SERVER_NAMES.contains(backend.name) ? backend.parent : postmaster;
        long started = subject.pid.get().orElse(0);
        if (parent != postmaster || started != command) {
            postmaster = parent;
            command = started;
            byPid.values().forEach(process -> process.family = null);
            changed = true;
        }
        if (changed) {
            families.clear();
            for (HostProcess process : byPid.values()) {
                families.computeIfAbsent(familyOf(process, files), absent -> new ArrayList<>())
                        .add(process);
            }
            changed = false;
        }
    }

    List<HostProcess> of(Family family) {
        return families.getOrDefault(family, List.of());
    }

    boolean isEmpty() {
        return byPid.isEmpty();
    }

    /** Tells one server's processes from another's. It is 0 while every PostgreSQL of this host counts as the server. */
    long postmaster() {
        return postmaster;
    }

    /** Reads a process, unless that has been done at this time. Returns false if it has ended. */
    boolean read(HostProcess process, KernelFiles files, long nanos) {
        boolean alive = process.readNanos == nanos || process.read(files, nanos);
        if (!alive) {
            byPid.remove(process.pid, process);
        }
        changed |= !alive || process.family == null;
        return alive;
    }

    private void list(KernelFiles files, long nanos) {
        Set<Long> present = new HashSet<>();
        for (long pid : files.numberedNames("proc")) {
            present.add(pid);
            if (!byPid.containsKey(pid)) {
                HostProcess process = new HostProcess("proc/" + pid, pid, listedNanos);
                if (process.read(files, nanos)) {
                    if (!process.kernelThread && !SERVER_NAMES.contains(process.name)) {
                        process.readIo(files, nanos);
                    }
                    byPid.put(pid, process);
                    changed = true;
                }
            }
        }
        changed |= byPid.keySet().retainAll(present);
        listed = true;
        listedNanos = nanos;
    }

    private Family familyOf(HostProcess process, KernelFiles files) {
        Family known = process.family;
        if (known != null) {
            return known;
        }
        // Pids are used again, so stale parents could form a circle. This ends it.
        process.family = Family.OTHER;
        HostProcess parent = byPid.get(process.parent);
        Family inherited = parent == null ? Family.OTHER : familyOf(parent, files);
        Family family = Family.OTHER;
        if (process.kernelThread) {
            family = Family.KERNEL;
        } else if (inherited == Family.SERVER
                || (postmaster == 0 ? SERVER_NAMES.contains(process.name) : process.pid == postmaster)) {
            family = Family.SERVER;
        } else if (process.pid == command || inherited == Family.COMMAND) {
            family = Family.COMMAND;
        } else if (process.pid == ownPid || isOfTheStack(process, files)) {
            family = Family.OWN;
        }
        process.family = family;
        return family;
    }

    private static boolean isOfTheStack(HostProcess process, KernelFiles files) {
        return (process.name.equals("java") || process.name.equals("influxd"))
                && files.text("proc/" + process.pid + "/cmdline")
                        .contains(process.name.equals("java") ? "-Dpgtremor.launcher=" : "pgtremor");
    }
}

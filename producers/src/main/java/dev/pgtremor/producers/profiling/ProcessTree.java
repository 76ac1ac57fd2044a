package dev.pgtremor.producers.profiling;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Tells a server's processes from the others that perf samples, by the forks that perf reports. */
final class ProcessTree {
    /** That of the one server, or 0 if several servers are started while perf runs. */
    final long postmaster;

    private final boolean seesOthers;

    /** One server may be followed for hours, through millions of forks, so each of its processes takes one bit. */
    private final BitSet descendants = new BitSet();

    private final Map<Long, Long> parents = new HashMap<>();

    /** Unless {@code seesOthers}, perf samples the one server alone, and need not report forks. */
    ProcessTree(long postmaster, boolean seesOthers) {
        this.postmaster = postmaster;
        this.seesOthers = seesOthers;
    }

    /** perf also reports each process that exists as it begins. */
    void forked(long pid, long parent) {
        if (postmaster == 0) {
            parents.put(pid, parent);
        } else {
            descendants.set((int) pid, belongs(parent, postmaster));
        }
    }

    boolean belongs(long pid, long server) {
        if (!seesOthers || pid == server) {
            return true;
        }
        return postmaster == 0 ? parents.getOrDefault(pid, 0L) == server : descendants.get((int) pid);
    }
}

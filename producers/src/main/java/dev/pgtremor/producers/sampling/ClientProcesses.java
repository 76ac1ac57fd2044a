package dev.pgtremor.producers.sampling;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The CPU time of the benchmark's client: of its processes together, and of their busiest thread. */
final class ClientProcesses {
    static final Set<String> TOOLS = Set.of("pgbench", "sysbench", "hammerdbcli");
    /** A benchmark's threads are alike, so of very many a few stand for all. */
    private static final int MOST_THREADS = 32;

    private final Subject subject;
    private List<HostProcess> processes = List.of();
    private Map<Long, HostProcess> threads = Map.of();
    private long busiest;

    ClientProcesses(Subject subject) {
        this.subject = subject;
    }

    /** Those of the last reading. */
    List<HostProcess> all() {
        return processes;
    }

    /** The pid of the one that has done the most work; 0 if there is none. */
    long busiest() {
        return busiest;
    }

    /**
     * The client is the benchmark tool, wherever a script or a wrapper has started it, or else the whole command. Returns
     * its CPU time in percent of a core.
     */
    double read(ProcessTable table, KernelFiles files, long nanos, SampleDraft sample) {
        boolean ours = subject.client == Subject.Client.STARTED_BY_US;
        List<HostProcess> candidates = table.of(ours ? HostProcess.Family.COMMAND : HostProcess.Family.OTHER).stream()
                .filter(process -> (ours || TOOLS.contains(process.name)) && table.read(process, files, nanos))
                .toList();
        List<HostProcess> tools = candidates.stream()
                .filter(process -> TOOLS.contains(process.name))
                .toList();
        processes = tools.isEmpty() ? candidates : tools;
        busiest = processes.stream()
                .max(Comparator.comparingLong(process -> process.ticks))
                .map(process -> process.pid)
                .orElse(0L);
        subject.busiestClient = busiest;
        double cpuPct =
                processes.stream().mapToDouble(process -> process.cpuPct).sum();
        if (!processes.isEmpty()) {
            sample.gauges.put("client_cpu_pct", Math.rint(cpuPct));
            sample.gauges.put(
                    "client_threads",
                    processes.stream().mapToDouble(process -> process.threads).sum());
            sample.gauges.put("client_thread_cpu_pct", Math.min(100, Math.rint(busiestThreadPct(files, nanos))));
        }
        return cpuPct;
    }

    private double busiestThreadPct(KernelFiles files, long nanos) {
        Map<Long, HostProcess> current = new HashMap<>();
        double most = 0;
        for (HostProcess process : processes) {
            // The mean is all that is known of threads that are read for the first time.
            most = Math.max(most, process.cpuPct / Math.max(1, process.threads));
            String folder = "proc/" + process.pid + "/task";
            long[] ids = process.threads > 1 ? files.numberedNames(folder) : new long[0];
            // The first threads of a JVM are its own, so the last are taken, and pgbench's main thread is like any
            // other.
            for (int i = ids.length - 1; i >= 0 && current.size() < MOST_THREADS; i--) {
                HostProcess thread = threads.get(ids[i]);
                thread = thread != null ? thread : new HostProcess(folder + "/" + ids[i], ids[i], nanos);
                if (thread.read(files, nanos)) {
                    current.put(ids[i], thread);
                    most = Math.max(most, thread.cpuPct);
                }
            }
        }
        threads = current;
        return most;
    }
}

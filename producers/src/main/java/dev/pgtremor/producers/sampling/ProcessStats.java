package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.producers.sampling.HostProcess.Family;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Shares the host's busy CPU time out among the client, the server, pgtremor and the rest, and sees whether the client or the
 * server is stopped. It follows {@link CpuStats}, whose figures it builds on.
 *
 * <p>One share is what the others leave. As a rule it is that of the rest, which then includes short-lived processes and other
 * containers. A server with too many processes to read gets that remainder instead.
 */
final class ProcessStats implements StatCollector.KernelFile {
    /** Reading so many takes a little over a millisecond. */
    private static final int MOST_SERVER_PROCESSES = 64;

    private final Subject subject;
    private final ProcessTable table;
    private final ClientProcesses client;
    private final OtherProcesses others = new OtherProcesses();
    private final Counters serverTicks = new Counters();
    private boolean begun;
    private long busiestInServer;
    private long stoppedInServer;
    private long lastStopped;
    private int glances;
    private int clientStops;
    private int serverStops;

    ProcessStats(Subject subject, long ownPid) {
        this.subject = subject;
        table = new ProcessTable(subject, ownPid);
        client = new ClientProcesses(subject);
    }

    @Override
    public String name() {
        return "the processes in /proc";
    }

    /** The pid of the client's busiest process; 0 if it does not run here. */
    long client() {
        return client.busiest();
    }

    /** The pid of a process of the server, if possible one that serves the benchmark; 0 if the server does not run here. */
    long server() {
        return table.postmaster() != 0 && subject.benchmarksBackend != 0 ? subject.benchmarksBackend : busiestInServer;
    }

    @Override
    public void glance(KernelFiles files) {
        glances++;
        clientStops += client() != 0 && HostProcess.isStopped(files, client()) ? 1 : 0;
        long watched = stoppedInServer != 0 ? stoppedInServer : server();
        stoppedInServer = watched != 0 && HostProcess.isStopped(files, watched) ? watched : 0;
        if (stoppedInServer != 0) {
            serverStops++;
            lastStopped = stoppedInServer;
        }
    }

    @Override
    public void read(KernelFiles files, long nanos, SampleDraft sample) {
        table.update(files, nanos);
        if (table.isEmpty()) {
            return;
        }
        double clientPct = client.read(table, files, nanos, sample);
        double ownPct = table.of(Family.OWN).stream()
                .filter(process -> table.read(process, files, nanos))
                .mapToDouble(process -> process.cpuPct)
                .sum();
        double serverPct = readServer(files, nanos);
        double restPct = busyPct(sample.gauges) - clientPct - ownPct;
        Set<HostProcess> clients = new HashSet<>(client.all());
        List<HostProcess> rest = Stream.concat(table.of(Family.OTHER).stream(), table.of(Family.COMMAND).stream())
                .filter(process -> !clients.contains(process))
                .toList();
        double seenPct = others.read(rest, restPct - serverPct, table, files, nanos, sample);
        if (begun) {
            put(sample, "own_cpu_pct", ownPct);
            if (!table.of(Family.SERVER).isEmpty()) {
                put(sample, "server_cpu_pct", Double.isNaN(serverPct) ? restPct - seenPct : serverPct);
            }
            if (!clients.isEmpty() || subject.client != Subject.Client.BEHIND_A_PIPE) {
                put(sample, "other_cpu_pct", Double.isNaN(serverPct) ? seenPct : restPct - serverPct);
            }
        }
        begun = true;
        glance(files);
        reportStops(sample);
    }

    /** NaN if it has too many processes. The time of a backend that has ended is with the postmaster, so the sum never falls. */
    private double readServer(KernelFiles files, long nanos) {
        List<HostProcess> processes = table.of(Family.SERVER);
        busiestInServer = processes.isEmpty() ? 0 : processes.get(0).pid;
        if (processes.isEmpty() || processes.size() > MOST_SERVER_PROCESSES) {
            serverTicks.advance(Map.of(), nanos);
            return processes.isEmpty() ? 0 : Double.NaN;
        }
        double ticks = 0;
        double mostPct = 0;
        for (HostProcess process : processes) {
            if (table.read(process, files, nanos)) {
                ticks += process.ticks + process.childTicks;
                stoppedInServer = process.stopped && stoppedInServer == 0 ? process.pid : stoppedInServer;
                busiestInServer = process.cpuPct > mostPct ? process.pid : busiestInServer;
                mostPct = Math.max(mostPct, process.cpuPct);
            }
        }
        String counter = table.postmaster() + "_per_s";
        return serverTicks.advance(Map.of(counter, ticks), nanos).getOrDefault(counter, Double.NaN);
    }

    private void reportStops(SampleDraft sample) {
        if (client() != 0) {
            put(sample, "client_stopped_pct", 100.0 * clientStops / glances);
        }
        if (server() != 0) {
            put(sample, "server_stopped_pct", 100.0 * serverStops / glances);
        }
        if (serverStops > 0) {
            sample.culprits.put(Culprit.STOPPED, Culprit.ofProcess(lastStopped, "postgres"));
        }
        glances = 0;
        clientStops = 0;
        serverStops = 0;
    }

    /** Without interrupts, which a benchmark's own traffic brings about. */
    private static double busyPct(Map<String, Double> host) {
        double idlePct = Stream.of("cpu_idle_pct", "cpu_iowait_pct", "cpu_steal_pct", "cpu_interrupt_pct")
                .mapToDouble(name -> host.getOrDefault(name, Double.NaN))
                .sum();
        return (100 - idlePct) * host.getOrDefault("cpus", Double.NaN);
    }

    private static void put(SampleDraft sample, String name, double pct) {
        if (!Double.isNaN(pct)) {
            sample.gauges.put(name, Math.max(0, Math.rint(pct)));
        }
    }
}

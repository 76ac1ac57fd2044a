package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Usage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Measures what a benchmark's client and its server use from the first reading to the latest: CPU time, time in the run
 * queue, context switches and page faults. It reads /proc and needs no privilege. One thread uses it at a time.
 */
public final class ProcessMeter {
    private final @Nullable ServerTally server;
    private final @Nullable ClientTally client;
    private int readings;

    /**
     * @param postmasterPid 0 if the server does not run on this host
     * @param clientPids those of the tool's processes or of wrappers around them; none if they do not run on this host
     */
    public ProcessMeter(long postmasterPid, List<Long> clientPids) {
        this(Path.of("/"), postmasterPid, clientPids);
    }

    ProcessMeter(Path root, long postmasterPid, List<Long> clientPids) {
        KernelFiles files = new KernelFiles(root);
        server = postmasterPid == 0 ? null : new ServerTally(files, postmasterPid);
        client = clientPids.isEmpty() ? null : new ClientTally(files, clientPids);
    }

    /** Leaves out one process of the server, such as the sampler's own backend. */
    public void ignore(long pid) {
        if (server != null) {
            server.ignored = pid;
        }
    }

    /** Returns false, and changes nothing, if the client or the server has ended. */
    public boolean read() {
        return read(false);
    }

    /** With {@code whileWhole}, it also refuses once the client has lost a thread. */
    boolean read(boolean whileWhole) {
        Optional<ClientTally.Reading> reading = client == null ? Optional.empty() : client.look();
        if (client != null && (reading.isEmpty() || (whileWhole && client.lostThreads(reading.get())))) {
            return false;
        }
        if (server != null && !server.read()) {
            return false;
        }
        if (client != null) {
            client.advance(reading.orElseThrow());
        }
        readings++;
        return true;
    }

    int endedBackends() {
        return server == null ? 0 : server.endedBackends();
    }

    /** The processes and threads that a reading looks at, with which its cost grows. */
    int tasks() {
        return (server == null ? 0 : server.processes()) + (client == null ? 0 : client.threads());
    }

    /** Takes all the transactions that completed between the first reading and the latest. With fewer than two, it has no totals. */
    public Usage usage(long transactions) {
        Map<String, Double> totals = new HashMap<>();
        if (readings >= 2 && client != null) {
            totals.put(Usage.CLIENT_CPU, client.total().cpuUs());
        }
        if (readings >= 2 && server != null) {
            TaskCounts backends = server.backends();
            TaskCounts working = client == null ? backends : backends.plus(client.total());
            TaskCounts all = working.plus(server.background());
            totals.put(Usage.SERVER_CPU, backends.cpuUs());
            totals.put(Usage.BACKGROUND_CPU, server.background().cpuUs());
            totals.put(Usage.PAGE_FAULTS, all.faults());
            if (server.seenAtWork()) {
                totals.put(Usage.RUN_QUEUE, working.runQueueUs());
                totals.put(Usage.CONTEXT_SWITCHES, all.switches());
            }
        }
        totals.replaceAll((name, total) -> Math.rint(total));
        return new Usage(transactions, totals);
    }
}

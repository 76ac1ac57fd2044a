package dev.pgtremor.producers.sampling;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the samplers of one run know about its benchmark, so that they can tell its processes and backends from the rest.
 * The server's sampler also leaves here what it learns for the host's, which runs on another thread.
 */
public final class Subject {
    /** Where the benchmark's client runs. */
    enum Client {
        STARTED_BY_US,
        BEHIND_A_PIPE,
        ELSEWHERE
    }

    final Client client;
    final Supplier<OptionalLong> pid;
    final @Nullable String application;
    final int clients;
    final boolean queryText;

    /** The sampler's own backend, whose parent is the postmaster; 0 until it is known. */
    volatile long samplersBackend;
    /** The benchmark's backend that is the most likely to hold up the others; 0 until one is known. */
    volatile long benchmarksBackend;
    /** Whether the sampler's backend is a process of this host. */
    volatile boolean serverIsLocal;
    /** The client's busiest process, as the host's sampler found it; 0 until one is known. */
    volatile long busiestClient;

    private Subject(
            Client client, Supplier<OptionalLong> pid, @Nullable String application, int clients, boolean queryText) {
        this.client = client;
        this.pid = pid;
        this.application = application;
        this.clients = clients;
        this.queryText = queryText;
    }

    /**
     * A command that we start.
     *
     * @param pid empty until it has started
     * @param application the application_name of its backends; null if that is unknown
     * @param clients how many connections it opens; 0 if that is unknown, or if more clients may join
     * @param queryText whether a culprit's statement may be recorded
     */
    public static Subject command(
            Supplier<OptionalLong> pid, @Nullable String application, int clients, boolean queryText) {
        return new Subject(Client.STARTED_BY_US, pid, application, clients, queryText);
    }

    /** A benchmark whose output we only read. */
    public static Subject pipe(boolean queryText) {
        return new Subject(Client.BEHIND_A_PIPE, OptionalLong::empty, null, 0, queryText);
    }

    /** Whichever benchmark comes to the server that an agent samples. */
    public static Subject elsewhere(boolean queryText) {
        return new Subject(Client.ELSEWHERE, OptionalLong::empty, null, 0, queryText);
    }

    /** The sampled server's pid; 0 unless it runs on this host and the sampler is connected to it. */
    public long postmaster() {
        return postmaster(new KernelFiles(Path.of("/")));
    }

    /** 0 until it is known. */
    public long samplersBackend() {
        return samplersBackend;
    }

    long postmaster(KernelFiles files) {
        HostProcess backend = new HostProcess("proc/" + samplersBackend, samplersBackend, 0);
        return serverIsLocal && backend.read(files, 0) && backend.name.startsWith("post") ? backend.parent : 0;
    }

    /** The command, or the tool behind a pipe; none if the client is not known to run here. */
    List<Long> clientPids() {
        long found = client == Client.BEHIND_A_PIPE ? busiestClient : pid.get().orElse(0);
        return found == 0 ? List.of() : List.of(found);
    }
}

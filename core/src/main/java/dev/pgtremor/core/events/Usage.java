package dev.pgtremor.core.events;

import java.util.Map;

/**
 * What the transactions of a run's measured window used, in all. A run may have several of these, for figures that were
 * read over different windows. Where two have the same figure, the later one counts.
 *
 * @param transactions those that completed between the two readings
 * @param totals the growth of each counter, by the names here; times end in _us, and what is unknown is absent
 */
public record Usage(long transactions, Map<String, Double> totals) implements Payload {
    /** Of the backends that ran the benchmark's statements. */
    public static final String SERVER_CPU = "server_cpu_us";

    public static final String CLIENT_CPU = "client_cpu_us";
    /** Of the server's other processes, such as the checkpointer, the WAL writer and autovacuum. */
    public static final String BACKGROUND_CPU = "background_cpu_us";
    /** The time for which the benchmark's backends and client threads were ready to run, and had no CPU. */
    public static final String RUN_QUEUE = "run_queue_us";

    public static final String CONTEXT_SWITCHES = "context_switches";
    public static final String PAGE_FAULTS = "page_faults";
    public static final String WAL_BYTES = "wal_bytes";
    public static final String WAL_RECORDS = "wal_records";
    public static final String WAL_FPI = "wal_fpi";
    public static final String WAL_SYNCS = "wal_syncs";
    public static final String BUFFER_HITS = "buffer_hits";
    public static final String BUFFER_READS = "buffer_reads";
    public static final String IO_WRITES = "io_writes";
    public static final String FSYNCS = "fsyncs";
    public static final String SLRU_READS = "slru_reads";

    public Usage {
        totals = SortedFigures.copyOf(totals);
        if (transactions < 0 || !totals.values().stream().allMatch(Double::isFinite)) {
            throw new IllegalArgumentException("a run's totals are out of range");
        }
    }
}

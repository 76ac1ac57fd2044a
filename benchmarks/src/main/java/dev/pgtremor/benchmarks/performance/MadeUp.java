package dev.pgtremor.benchmarks.performance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded output of pgbench, in any amount. */
final class MadeUp {
    private final SplittableRandom random;

    MadeUp() {
        this(1);
    }

    MadeUp(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Four clients at about 10,000 tps. A pause of 300 ms shows in the stddev. */
    Interval interval(int second, boolean paused) {
        double tps = Math.rint((paused ? 7000 : 10_000) * (9.7 + 0.6 * random.nextDouble())) / 10;
        return Interval.of(
                second - 1,
                second,
                tps,
                Figures.thousandths(4000 / tps),
                Figures.thousandths(paused ? 7.2 : 0.18 + 0.04 * random.nextDouble()));
    }

    String progress(int second, boolean paused) {
        Interval figures = interval(second, paused);
        return "progress: " + second + ".0 s, " + figures.tps() + " tps, lat " + figures.latencyMs() + " ms stddev "
                + figures.stddevMs() + "\n";
    }

    /** A whole run, which pauses once in a thousand seconds. */
    String output(int seconds) {
        return IntStream.rangeClosed(1, seconds)
                        .mapToObj(second -> progress(second, second % 1000 == 500))
                        .collect(joining())
                + "transaction type: <builtin: select only>\nnumber of clients: 4\ntps = "
                + interval(1, false).tps() + " (without initial connection time)\n";
    }

    /** As many figures as the real samplers give. */
    List<Payload> samples() {
        Map<String, Double> server = figures(
                "connections active idle_in_transaction commits_per_s rollbacks_per_s deadlocks sessions_per_s blocks_hit_per_s blocks_read_per_s temp_bytes_per_s buffers_clean_per_s buffers_allocated_per_s buffers_backend_per_s wal_bytes_per_s wal_records_per_s wal_fpi_per_s wal_buffers_full_per_s");
        Stream.of(
                        "checkpoints_timed checkpoints_requested checkpoint_write_ms checkpoint_sync_ms buffers_checkpoint_per_s checkpoint_running checkpoint_busy checkpoint_syncing autovacuum_workers vacuums_busy"
                                .split(" "))
                .forEach(name -> server.put(name, 0.0));
        return List.of(
                new ServerSample(server),
                new WaitSample(
                        figures("CPU Client:ClientRead LWLock:WALWrite"), 10, Map.of("CPU", 4), Map.of("CPU", 1)),
                new HostSample(
                        figures(
                                "cpus runnable cpu_user_pct cpu_system_pct cpu_idle_pct cpu_iowait_pct cpu_steal_pct context_switches_per_s disk_busy_pct disk_reads_per_s disk_writes_per_s disk_read_bytes_per_s disk_write_bytes_per_s memory_available_bytes memory_cached_bytes memory_dirty_bytes memory_writeback_bytes pressure_cpu_pct pressure_io_pct pressure_memory_pct swapped_pages_per_s")));
    }

    /** As many settings and counters as a real run of a tuned server has. */
    List<Payload> circumstances() {
        Map<String, String> settings = new HashMap<>();
        Stream.of(("block_size=8192 data_checksums=on huge_pages_status=off wal_block_size=8192 wal_segment_size=16MB"
                                + " shared_buffers=8GB max_connections=200 max_wal_size=16GB min_wal_size=1GB wal_buffers=16MB"
                                + " checkpoint_timeout=15min work_mem=16MB")
                        .split(" "))
                .forEach(setting -> settings.put(setting.split("=", -1)[0], setting.split("=", -1)[1]));
        return List.of(
                new ServerInfo("18.0", 180_000, 0, "socket", true, settings, 5432, false),
                new HostInfo(
                        "bench",
                        "6.12.0",
                        "KVM",
                        "A made-up CPU @ 2.50GHz",
                        16,
                        64L << 30,
                        List.of("0-15"),
                        0L,
                        2L << 20,
                        "madvise"),
                new dev.pgtremor.core.events.Usage(
                        90_000 + random.nextInt(20_000),
                        figures(
                                "server_cpu_us client_cpu_us background_cpu_us run_queue_us context_switches page_faults wal_bytes wal_records wal_fpi wal_syncs buffer_hits buffer_reads io_writes fsyncs slru_reads",
                                100_000)));
    }

    /** Appends the lines of 64 clients' transactions, so many a second, from one count of them up to another. */
    void log(OutputStream out, long startS, long perSecond, long from, long to) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (long i = from; i < to; i++) {
            long micros = i * 1_000_000 / perSecond;
            lines.append(i % 64)
                    .append(' ')
                    .append(i / 64)
                    .append(' ')
                    .append(60 + (long) (250 * random.nextExponential()))
                    .append(" 0 ")
                    .append(startS + micros / 1_000_000)
                    .append(' ')
                    .append(micros % 1_000_000)
                    .append('\n');
            if (lines.length() > 1 << 16 || i == to - 1) {
                out.write(lines.toString().getBytes(ISO_8859_1));
                lines.setLength(0);
            }
        }
    }

    Path log(Path file, long lines) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            log(out, 1_700_000_000, 200_000, 0, lines);
        }
        return file;
    }

    private Map<String, Double> figures(String names) {
        return figures(names, 1);
    }

    private Map<String, Double> figures(String names, double scale) {
        Map<String, Double> values = new HashMap<>();
        Stream.of(names.split(" ")).forEach(name -> values.put(name, scale * (4 + random.nextInt(100) / 100.0)));
        return values;
    }
}

package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.locks.LockNames;
import dev.pgtremor.core.results.Breakdown;
import dev.pgtremor.core.results.Figure;
import dev.pgtremor.core.results.RunResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One run's latency, split into parts that do not overlap. All are in microseconds per transaction.
 *
 * <p>The measurements do overlap: a backend that reads from the kernel's cache is on a CPU and in a wait event, and a client
 * that has just woken its backend stands in the run queue while that runs. So CPU time counts first. The waits get at most
 * what it leaves of the latency, and the run queue at most what they leave.
 *
 * @param parts by a cost's name, or by {@link LockNames#key} for a wait event; without the rest
 * @param lookUs what one sighting of a backend adds to a wait
 * @param sampled whether its waits were looked for
 */
record LatencyParts(double latencyUs, Map<String, Double> parts, double lookUs, boolean sampled) {
    /** Stands for the CPU and the run queue together, where the server's processes could not be read. */
    static final String SERVER_RUNNING = "server_running_us";

    static final List<String> NO_WAITS = List.of(Usage.SERVER_CPU, SERVER_RUNNING, Usage.CLIENT_CPU, Usage.RUN_QUEUE);

    /** The tps of other tools can be that of one kind of transaction, or be held down by thinking times. */
    private static final List<String> COUNT_ALL_TRANSACTIONS = List.of("pgbench", "sysbench");

    /** Null where the latency is unknown, or nothing is known of its parts. */
    static @Nullable LatencyParts of(RunResult run, boolean withCpu) {
        double latencyUs = latencyUs(run);
        double tps = requireNonNullElse(run.tps(), 0.0);
        Map<String, Double> used =
                requireNonNullElse(run.breakdown(), Breakdown.NONE).perTransaction();
        if (latencyUs <= 0
                || tps <= 0
                || (withCpu ? !hasCpu(run) : run.course().waits().isEmpty())) {
            return null;
        }
        Map<String, Double> parts = new HashMap<>();
        Map<String, Double> waits = new TreeMap<>();
        run.course().waits().forEach((event, backends) -> {
            if (event.equals(WaitSample.RUNNING) ? !withCpu : !(withCpu && event.startsWith("Client:"))) {
                waits.merge(
                        event.equals(WaitSample.RUNNING) ? SERVER_RUNNING : LockNames.key(event),
                        1e6 * backends / tps,
                        Double::sum);
            }
        });
        double left = latencyUs;
        for (String name : List.of(Usage.SERVER_CPU, Usage.CLIENT_CPU)) {
            Double us = withCpu ? used.get(name) : null;
            if (us != null) {
                parts.put(name, us);
                left -= us;
            }
        }
        double waited = waits.values().stream().mapToDouble(Double::doubleValue).sum();
        double kept = waited > 0 ? Math.max(0, Math.min(1, left / waited)) : 1;
        waits.forEach((event, us) -> parts.put(event, kept * us));
        if (withCpu && used.containsKey(Usage.RUN_QUEUE)) {
            parts.put(
                    Usage.RUN_QUEUE,
                    Math.max(0, Math.min(left - kept * waited, used.getOrDefault(Usage.RUN_QUEUE, 0.0))));
        }
        return new LatencyParts(
                latencyUs,
                parts,
                kept * 1e6 / tps / Math.max(1, run.waitLooks()),
                run.course().samplePeriodMs() != null || !run.course().waits().isEmpty());
    }

    static boolean hasCpu(RunResult run) {
        Breakdown breakdown = run.breakdown();
        return breakdown != null && breakdown.perTransaction().containsKey(Usage.SERVER_CPU);
    }

    /** A wait that was looked for and never seen is zero, but CPU time that was not read is unknown. */
    boolean measured(String name) {
        return isSampled(name) ? sampled : parts.containsKey(name);
    }

    private static boolean isSampled(String name) {
        return name.equals(SERVER_RUNNING) || !NO_WAITS.contains(name);
    }

    /** {@code named} are all the parts that are listed; {@link Figure#REST} is what those leave. */
    Change.Reading reading(String name, List<String> named) {
        if (name.equals(Figure.REST)) {
            return new Change.Reading(
                    latencyUs
                            - named.stream()
                                    .mapToDouble(part -> parts.getOrDefault(part, 0.0))
                                    .sum(),
                    0);
        }
        return Change.Reading.counted(parts.getOrDefault(name, 0.0), isSampled(name) ? lookUs : 0);
    }

    /**
     * The clients' whole cycle, where each starts a transaction as soon as it can. pgbench's own figure is rounded to a
     * microsecond, and lacks the time that a client waits for its thread between two transactions: up to a third.
     */
    private static double latencyUs(RunResult run) {
        Double clients = run.parameters().number("clients");
        Double tps = run.tps();
        boolean closedLoop = !run.course().rateLimited() && COUNT_ALL_TRANSACTIONS.contains(String.valueOf(run.tool()));
        return closedLoop && clients != null && tps != null
                ? 1e6 * clients / tps
                : 1000 * requireNonNullElse(run.latencyMs(), 0.0);
    }
}

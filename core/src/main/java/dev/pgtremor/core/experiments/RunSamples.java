package dev.pgtremor.core.experiments;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.experiments.Factor.Reading;
import dev.pgtremor.core.results.Conditions;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads from a run's samples what share of it each factor took. A reading is null where that was not sampled. */
record RunSamples(RunResult run) {
    /** A wait that was seen less often in a run is chance, and counts as none. */
    private static final double LEAST_SIGHTINGS = 4;

    /** About the CPU time that the server and the client spend on a new session. */
    private static final double SESSION_CPU_S = 0.003;

    /** A transaction that changes a row logs more than this. */
    private static final double LEAST_WAL_BYTES = 20;

    private static final Pattern WRITING_SCRIPT =
            Pattern.compile("tpcb-like|simple-update|oltp_(read_write|write|update|insert|delete)");

    static boolean isLock(String event) {
        return event.startsWith("Lock:");
    }

    static boolean isRowLock(String event) {
        return event.equals("Lock:tuple") || event.equals("Lock:transactionid");
    }

    boolean any() {
        return run.course().conditions() != null || !run.course().waits().isEmpty();
    }

    /** Whether it is known to change data: by its WAL, or failing that by its script. */
    boolean writes() {
        Double walBytes = figure("wal_bytes_per_s");
        return walBytes != null
                ? walBytes >= LEAST_WAL_BYTES * requireNonNullElse(run.tps(), 1.0)
                : WRITING_SCRIPT
                        .matcher(requireNonNullElse(run.parameters().get("script"), ""))
                        .find();
    }

    /** By Little's law, where the parameters do not say. */
    double clients() {
        return Math.max(
                1,
                requireNonNullElse(
                        run.parameters().number("clients"),
                        requireNonNullElse(run.tps(), 0.0) * requireNonNullElse(run.latencyMs(), 0.0) / 1000));
    }

    @Nullable
    Reading waits(Predicate<String> events) {
        if (run.course().waits().isEmpty() && run.course().waitLooks() == null) {
            return null;
        }
        double backends = run.course().waits().entrySet().stream()
                .filter(wait -> events.test(wait.getKey()))
                .mapToDouble(Map.Entry::getValue)
                .sum();
        return new Reading(backends, backends * run.waitLooks() < LEAST_SIGHTINGS ? 0 : backends / clients());
    }

    /** The benchmark's backends queue for each other's rows anyway, so that counts only while another session was at the root. */
    @Nullable
    Reading locks() {
        Reading all = waits(RunSamples::isLock);
        Reading tables = waits(event -> isLock(event) && !isRowLock(event));
        if (all == null || tables == null) {
            return null;
        }
        return new Reading(all.amount(), Math.max(tables.share(), all.share() * suspected(Culprit.BLOCKER)));
    }

    @Nullable
    Reading percent(String name) {
        Double pct = figure(name);
        // A cgroup without a limit has no figure.
        return pct == null ? (figure("cpus") != null ? new Reading(0, 0) : null) : new Reading(pct, pct / 100);
    }

    /** A checkpoint that rests between its writes costs only those who write, through their full-page images. */
    @Nullable
    Reading checkpoints() {
        Double share = figure(writes() ? "checkpoint_running" : "checkpoint_busy");
        return share == null ? null : new Reading(100 * share, share);
    }

    @Nullable
    Reading connections() {
        Double perS = figure("sessions_per_s");
        return perS == null ? null : new Reading(perS, perS * SESSION_CPU_S / cpusInUse());
    }

    /** Other backends at work take their share of what the benchmark could use. */
    @Nullable
    Reading rivals(String name) {
        Double backends = figure(name);
        return backends == null ? null : new Reading(backends, backends / (backends + cpusInUse()));
    }

    @Nullable
    Reading steal() {
        Double pct = run.course().stealPct();
        // Without the count of CPUs, the host that was sampled is not the database's.
        return pct == null || figure("cpus") == null ? null : new Reading(pct, pct / 100);
    }

    @Nullable
    Reading otherCpu() {
        Double pct = figure("other_cpu_pct");
        Double cpus = figure("cpus");
        return pct == null || cpus == null ? null : new Reading(pct / cpus, pct / cpus / 100);
    }

    /** For samples that do not tell whose CPU time it was. Each client keeps at most one task runnable, and the sampler another. */
    @Nullable
    Reading otherTasks() {
        Double runnable = figure("runnable");
        Double cpus = figure("cpus");
        if (runnable == null || cpus == null || otherCpu() != null) {
            return null;
        }
        double others = Math.max(0, runnable - clients() - 1);
        return new Reading(others, Math.min(others, runnable - cpus) / Math.max(1, runnable));
    }

    @Nullable
    Reading otherIo() {
        Double pct = figure("pressure_io_pct");
        if (pct == null) {
            return null;
        }
        double share = Math.min(pct / 100, suspected(Culprit.IO));
        return new Reading(100 * share, share);
    }

    @Nullable
    Reading oldSnapshot() {
        Conditions conditions = run.course().conditions();
        if (conditions == null) {
            return null;
        }
        boolean held = conditions.flaws().stream().anyMatch(flaw -> flaw.kind() == Finding.Kind.OLD_SNAPSHOT);
        return held ? new Reading(100, 1) : new Reading(0, 0);
    }

    Conditions.@Nullable Suspect suspect(String role) {
        Conditions conditions = run.course().conditions();
        return conditions == null ? null : conditions.suspects().get(role);
    }

    private double suspected(String role) {
        Conditions.Suspect suspect = suspect(role);
        return suspect == null ? 0 : suspect.share();
    }

    private double cpusInUse() {
        return Math.min(clients(), requireNonNullElse(figure("cpus"), clients()));
    }

    private @Nullable Double figure(String name) {
        Conditions conditions = run.course().conditions();
        return conditions == null ? null : conditions.figures().get(name);
    }
}

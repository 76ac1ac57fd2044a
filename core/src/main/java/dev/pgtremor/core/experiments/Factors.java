package dev.pgtremor.core.experiments;

import static dev.pgtremor.core.experiments.Factor.Basis.BOUNDED;
import static dev.pgtremor.core.experiments.Factor.Basis.MEASURED;
import static dev.pgtremor.core.experiments.Factor.Basis.SYMPTOM;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.RunResult;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is sought in a series' samples. A factor that can bring another about stands before it. */
final class Factors {
    private static final String STOP_IT = "stop that work, or give the benchmark a machine of its own";
    private static final String KEEP_THEM_OUT = "keep other sessions away while the benchmark runs";

    private static final List<Factor> KNOWN = List.of(
            new Factor(
                    "lock",
                    MEASURED,
                    run -> new RunSamples(run).locks(),
                    waitedOn(RunSamples::isLock),
                    "",
                    Culprit.BLOCKER,
                    "find what takes that lock, and keep it away while the benchmark runs"),
            waits("replication", MEASURED, startsWith("IPC:SyncRep"), Culprit.STANDBY),
            percent(
                    "frozen",
                    MEASURED,
                    "server_stopped_pct",
                    "the server was stopped for {} of the time",
                    Culprit.STOPPED,
                    null),
            percent(
                    "client",
                    MEASURED,
                    "client_stopped_pct",
                    "the benchmark client was stopped for {} of the time",
                    null,
                    null),
            percent(
                    "throttled",
                    BOUNDED,
                    "throttled_pct",
                    "a CPU limit held the server back for {} of the time",
                    null,
                    "raise its cgroup's limit"),
            percent(
                    "throttled",
                    BOUNDED,
                    "client_throttled_pct",
                    "a CPU limit held the client back for {} of the time",
                    null,
                    "raise its cgroup's limit"),
            of(
                    "checkpoint",
                    BOUNDED,
                    RunSamples::checkpoints,
                    "checkpoints were at work for {} of the time",
                    "%",
                    null,
                    "keep checkpoints out of the runs, or make each run long enough to hold several"),
            of(
                    "connections",
                    BOUNDED,
                    RunSamples::connections,
                    "{} sessions began each second",
                    "",
                    Culprit.CONNECTIONS,
                    KEEP_THEM_OUT),
            of(
                    "query",
                    BOUNDED,
                    run -> run.rivals("others_working"),
                    "other sessions had {} backends at work",
                    "",
                    Culprit.QUERY,
                    KEEP_THEM_OUT),
            of(
                    "vacuum",
                    BOUNDED,
                    run -> run.rivals("vacuums_busy"),
                    "{} vacuums were at work",
                    "",
                    Culprit.VACUUM,
                    "vacuum before each run, or make each run long enough to hold several vacuums"),
            of(
                    "cpu",
                    MEASURED,
                    RunSamples::otherCpu,
                    "other processes took {} of the host's CPU time",
                    "%",
                    Culprit.CPU,
                    STOP_IT),
            of(
                    "cpu",
                    BOUNDED,
                    RunSamples::otherTasks,
                    "{} more tasks wanted a CPU than the benchmark has",
                    "",
                    null,
                    STOP_IT),
            percent(
                    "memory",
                    MEASURED,
                    "pressure_memory_pct",
                    "tasks waited for memory for {} of the time",
                    null,
                    null),
            of(
                    "io",
                    BOUNDED,
                    RunSamples::otherIo,
                    "tasks waited for a disk that another process used for {} of the time",
                    "%",
                    Culprit.IO,
                    STOP_IT),
            of(
                    "snapshot",
                    BOUNDED,
                    RunSamples::oldSnapshot,
                    "the xmin horizon was held back in {} of them",
                    "%",
                    Culprit.XMIN,
                    "end what holds it, and vacuum"),
            waits("wal", SYMPTOM, Factors::isWal, null),
            waits("io", SYMPTOM, Factors::isIo, null),
            // Some hypervisors book the time to wake an idle CPU as stolen, so steal also rises when a run waits.
            of(
                    "cpu-steal",
                    SYMPTOM,
                    RunSamples::steal,
                    "the hypervisor took {} of the CPU time",
                    "%",
                    null,
                    "use a machine with CPUs of its own"),
            waits("lwlock", SYMPTOM, event -> startsWith("LWLock:").test(event) && !isWal(event) && !isIo(event), null),
            waits("lock", SYMPTOM, RunSamples::isRowLock, null));

    /** A backend that runs, or waits for its client, is not held up. The other events here have their factors above. */
    private static final Predicate<String> ACCOUNTED_FOR =
            startsWith(WaitSample.RUNNING, "Client:", "Lock:", "LWLock:", "IO:", "IPC:SyncRep", "IPC:BufferIO");

    private Factors() {}

    /** The known factors, and one without a cause for each other event that these runs waited on. */
    static List<Factor> of(List<RunResult> runs) {
        Stream<Factor> others = runs.stream()
                .flatMap(run -> run.course().waits().keySet().stream())
                .distinct()
                .filter(ACCOUNTED_FOR.negate())
                .sorted()
                .map(event -> waits(Explanation.UNKNOWN, SYMPTOM, event::equals, null));
        return Stream.concat(KNOWN.stream(), others).toList();
    }

    private static Factor of(
            String cause,
            Factor.Basis basis,
            Function<RunSamples, Factor.@Nullable Reading> reading,
            String sentence,
            String unit,
            @Nullable String role,
            @Nullable String remedy) {
        return new Factor(
                cause, basis, run -> reading.apply(new RunSamples(run)), slow -> sentence, unit, role, remedy);
    }

    private static Factor percent(
            String cause,
            Factor.Basis basis,
            String figure,
            String sentence,
            @Nullable String role,
            @Nullable String remedy) {
        return of(cause, basis, run -> run.percent(figure), sentence, "%", role, remedy);
    }

    private static Factor waits(String cause, Factor.Basis basis, Predicate<String> events, @Nullable String role) {
        return new Factor(cause, basis, run -> new RunSamples(run).waits(events), waitedOn(events), "", role, null);
    }

    /** Names the one of these events that had the most backends. */
    private static Function<List<RunResult>, String> waitedOn(Predicate<String> events) {
        return slow -> {
            Map<String, Double> sums = new TreeMap<>();
            slow.forEach(
                    run -> run.course().waits().forEach((event, backends) -> sums.merge(event, backends, Double::sum)));
            sums.keySet().removeIf(events.negate());
            String most = sums.entrySet().stream()
                    .max(Map.Entry.comparingByValue())
                    .orElseThrow()
                    .getKey();
            return Factor.AMOUNT + " of " + Figures.rounded(Math.rint(new RunSamples(slow.get(0)).clients()))
                    + " backends waited " + (sums.size() > 1 ? "mostly " : "") + "on " + most;
        };
    }

    private static boolean isWal(String event) {
        return startsWith("IO:WAL", "LWLock:WAL").test(event);
    }

    private static boolean isIo(String event) {
        return startsWith("IO:", "IPC:BufferIO", "LWLock:BufferIO", "LWLock:buffer_io")
                        .test(event)
                && !isWal(event);
    }

    /** Capitals and suffixes changed between versions. */
    private static Predicate<String> startsWith(String... beginnings) {
        return event -> Stream.of(beginnings).anyMatch(one -> event.regionMatches(true, 0, one, 0, one.length()));
    }
}

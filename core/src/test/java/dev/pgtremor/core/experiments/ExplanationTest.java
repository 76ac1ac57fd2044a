package dev.pgtremor.core.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Why the runs of a series differ. They have 4 clients, on a host with 2 CPUs. */
class ExplanationTest {
    private static final Culprit MIGRATION =
            new Culprit(21209L, "migration", null, "pgbench_accounts", null, null, null);

    private final Runs runs = new Runs().at("clients=4");
    private Map<String, Culprit> culprits = Map.of();
    private boolean local = true;

    @ParameterizedTest
    @CsvSource({
        "Lock:relation=1.6, lock, 1.6 of 4 backends waited on Lock:relation (against 0); that accounts for all of the loss",
        "IPC:SyncRep=1, replication, about 60% of the loss",
        "IO:WalSync=1 LWLock:WALWrite=0.5, wal, 1.5 of 4 backends waited mostly on IO:WalSync",
        "IO:DataFileRead=1.5, io, IO:DataFileRead",
        "LWLock:LockManager=1.5, lwlock, LWLock:LockManager",
        "Timeout:PgSleep=1.5, unknown, Timeout:PgSleep",
        "other_cpu_pct=80, cpu, other processes took 40% of the host's CPU time (against 1%)",
        "cpu_steal_pct=30, cpu-steal, the hypervisor took 30%",
        "throttled_pct=50, throttled, raise its cgroup's limit",
        "server_stopped_pct=40, frozen, the server was stopped",
        "client_stopped_pct=40, client, the benchmark client was stopped",
        "pressure_memory_pct=30, memory, waited for memory",
        "checkpoint_running=0.8, checkpoint, checkpoints were at work for 80% of the time",
        "vacuums_busy=1, vacuum, vacuum before each run",
        "others_working=2, query, other sessions had 2 backends at work",
        "sessions_per_s=300, connections, 300 sessions began each second",
        "checkpoint_running=0.8 IO:WALSync=2 other_cpu_pct=40, checkpoint, '; also, '"
    })
    void whatOnlyTheSlowRunsHaveIsNamed(String seen, String cause, String words) {
        add("", 1000, 1020)
                .add(seen, 600)
                .add("", 980, 1010)
                .add(seen, 590, 610)
                .add("", 990);

        assertThat(fluctuation().cause()).isEqualTo(cause);
        assertThat(fluctuation().message())
                .contains("in 3 runs that are 40% slower than the other 5, ", words)
                .doesNotContain("looks like");
    }

    @ParameterizedTest
    @CsvSource({
        // Too small for the loss; nearly as large in the fast runs; in the fast runs alone.
        "'', Lock:relation=0.3",
        "'', other_cpu_pct=20",
        "Lock:relation=1.2, Lock:relation=2.4",
        "Lock:tuple=1.5, Lock:tuple=2.5",
        "Lock:relation=2, ''",
        // A checkpoint that rests costs a read-only run nothing.
        "wal_bytes_per_s=0, wal_bytes_per_s=0 checkpoint_running=1"
    })
    void whatDoesNotExplainTheLossIsNotNamed(String inFast, String inSlow) {
        add(inFast, 1000, 1020, 980).add(inSlow, 600, 590, 610).add(inFast, 1010, 990);

        assertThat(fluctuation().cause()).isEqualTo("unknown");
        assertThat(fluctuation().message()).contains("looks like two modes").doesNotContain("memory placement");
    }

    @Test
    void aFactorThatFastAndSlowRunsHaveAlikeIsNotNamed() {
        add("checkpoint_running=1", 1000, 600, 620).add("", 1010, 990, 610, 1000, 590);

        assertThat(fluctuation().cause()).isEqualTo("unknown");
    }

    @Test
    void twoFactorsInDifferentRunsAreBothNamed() {
        add("", 1000, 1010, 990, 1000).add("Lock:relation=1.6", 600, 600).add("other_cpu_pct=80", 600, 600);

        assertThat(fluctuation().message()).contains("Lock:relation", "other processes");
    }

    @Test
    void aQueueForRowsIsALockOnlyBehindAnotherSession() throws UnreadableException {
        add("Lock:tuple=1.5", 1000, 1020, 980, 1010);
        culprits = Map.of(Culprit.BLOCKER, MIGRATION);
        add("Lock:tuple=2.5", 600, 590);

        assertThat(fluctuation()).extracting(Finding::cause, Finding::culprit).containsExactly("lock", MIGRATION);
        assertThat(fluctuation().message()).contains("pid 21209 (migration), which held pgbench_accounts");
        RunResult slow = runs.all().get(5);
        assertThat(Codec.decode(Codec.encode(slow), RunResult.class)).isEqualTo(slow);
    }

    @Test
    void theWaitsOfOtherSessionsAreNoFactor() {
        WaitSample.Own own = new WaitSample.Own(Map.of("CPU", 1.0), Map.of(), Map.of());
        add("", 1000, 1020, 980);
        runs.with(new WaitSample(Map.of("CPU", 1.0, "Lock:relation", 3.0), 50, null, null, own))
                .add("a", 600, 590);

        assertThat(fluctuation().cause()).isEqualTo("unknown");
    }

    @Test
    void theClientsHostIsNotBlamedForARemoteServer() {
        local = false;
        add("", 1000, 1020, 980).add("other_cpu_pct=100 cpu_steal_pct=40", 600, 590);

        assertThat(fluctuation().cause()).isEqualTo("unknown");
    }

    @Test
    void withoutTheSharesOfCpuTimeTheRunQueueTells() {
        ServerInfo server = server();
        runs.with(server, new HostSample(Map.of("cpus", 2.0, "runnable", 4.5))).add("a", 1000, 1020, 980);
        runs.with(server, new HostSample(Map.of("cpus", 2.0, "runnable", 11.0))).add("a", 500, 510);

        assertThat(fluctuation().cause()).isEqualTo("cpu");
    }

    @Test
    void withoutSamplesThereIsNoCause() {
        runs.add("a", 1000, 600, 1020, 590);

        assertThat(fluctuation().cause()).isNull();
    }

    @Test
    void eachOutlierHasItsOwnCause() {
        add("", 1000, 1005, 995, 1002, 998, 1001, 999, 1003, 997, 1004, 996, 1000);
        add("Lock:relation=0.5", 870).add("other_cpu_pct=24", 880).add("", 875);

        assertThat(runs.findings())
                .filteredOn(finding -> finding.kind() == Finding.Kind.OUTLIER_RUN)
                .extracting(Finding::run, Finding::cause)
                .containsExactly(tuple("run-0012", "lock"), tuple("run-0013", "cpu"), tuple("run-0014", "unknown"));
    }

    @Test
    void anOutlierHasTheCauseThatItSharesWithARunThatIsNone() {
        add("", 5001, 5173, 4465, 4608, 4256, 5055)
                .add("other_cpu_pct=110", 1773)
                .add("other_cpu_pct=130", 1243);

        assertThat(runs.findings())
                .filteredOn(finding -> finding.kind() == Finding.Kind.OUTLIER_RUN)
                .extracting(Finding::run, Finding::cause)
                .containsExactly(tuple("run-0007", "cpu"));
    }

    @Test
    void aFastOutlierIsExplainedByWhatTheOthersHad() {
        add("other_cpu_pct=80", 600, 602, 598, 601, 599).add("", 1000);

        assertThat(runs.findings())
                .filteredOn(finding -> finding.kind() == Finding.Kind.OUTLIER_RUN)
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.describe()).contains("in the other runs, other processes", "cause: cpu"));
    }

    @ParameterizedTest
    @CsvSource({"tpcb-like, -1, true", "tpcb-like, 1, false", "select-only, -1, false", "mine.sql, -1, false"})
    void onlyAFallingSeriesThatWritesIsToldToResetItsDatabase(String script, int direction, boolean told) {
        runs.at("script=" + script);
        List.of(0, 4, 7, 12, 15, 19, 22).forEach(step -> runs.add("a", 100 + direction * step));

        assertThat(fluctuation().message()).contains("trend");
        assertThat(fluctuation().message().contains("reset the database")).isEqualTo(told);
    }

    /** Adds runs of a quiet writing benchmark, but for what was seen, such as "Lock:relation=2 other_cpu_pct=80". */
    private ExplanationTest add(String seen, double... tps) {
        Map<String, Double> waits = new HashMap<>(Map.of("CPU", 1.0));
        Map<String, Double> server = new HashMap<>(Map.of("wal_bytes_per_s", 1e6));
        List.of("checkpoint_running", "checkpoint_busy", "vacuums_busy", "others_working", "sessions_per_s")
                .forEach(name -> server.put(name, 0.0));
        Map<String, Double> host = new HashMap<>(Map.of("cpus", 2.0, "other_cpu_pct", 2.0, "cpu_steal_pct", 0.0));
        for (String pair : seen.isEmpty() ? new String[0] : seen.split(" ")) {
            String name = pair.split("=")[0];
            (name.contains(":") ? waits : server.containsKey(name) ? server : host)
                    .put(name, Double.valueOf(pair.split("=")[1]));
        }
        runs.with(
                        server(),
                        new ServerSample(server, culprits),
                        new WaitSample(waits, 50, null, null),
                        new HostSample(host))
                .add("a", tps);
        return this;
    }

    private ServerInfo server() {
        return new ServerInfo("18.0", 180000, 1, "tcp", local, Map.of());
    }

    private Finding fluctuation() {
        return runs.findings().stream()
                .filter(finding -> finding.kind() == Finding.Kind.FLUCTUATION)
                .findFirst()
                .orElseThrow();
    }
}

package dev.pgtremor.core.causes;

import static org.assertj.core.api.Assertions.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunAnalysis;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CausesTest {
    /** What the samplers of processes and sessions show in a calm second. */
    private static final String CALM =
            "others_working=0 xmin_held_s=0 host.other_cpu_pct=2 host.server_cpu_pct=300 host.client_stopped_pct=0"
                    + " host.server_stopped_pct=0 host.disk_read_bytes_per_s=0"
                    + " host.disk_write_bytes_per_s=2e7 ";

    private static final Culprit MIGRATION =
            new Culprit(21209L, "migration", "ann", "pgbench_accounts", null, null, null);
    private static final Culprit DD = Culprit.ofProcess(7L, "dd");

    @ParameterizedTest
    @CsvSource({
        "Lock:relation=8, lock, 8 of 8 backends waited on Lock:relation",
        "Lock:transactionid=5, lock, Lock:transactionid",
        "LWLock:WALWrite=6, wal, LWLock:WALWrite",
        "LWLock:WALWriteLock=6, wal, LWLock:WALWriteLock",
        "IO:WalSync=4, wal, IO:WalSync",
        "IO:WalSync=1 Lock:transactionid=3 LWLock:WALWrite=2, wal, LWLock:WALWrite",
        "IO:DataFileRead=5, io, IO:DataFileRead",
        "LWLock:ProcArray=5, lwlock, LWLock:ProcArray",
        "IPC:SyncRep=6 sync_standbys=0, replication, no synchronous standby was connected",
        "host.client_stopped_pct=60, client, stopped for about 0.6 s",
        "host.server_stopped_pct=60 IO:WalSync=6, frozen, for about 0.6 s",
        "host.throttled_pct=70 LWLock:WALWrite=6, throttled, from 0 to 70%",
        "host.other_cpu_pct=300, cpu, other processes took 3.0 of 4 CPUs",
        "others_working=6 connections=14, query, from 0 to 6",
        // A pinned server's sessions queue for its CPUs while the others are idle.
        "others_working=8 connections=16 cpu_idle_pct=50 runnable=13, query, from 0 to 8",
        "cpu_steal_pct=40, cpu-steal, from 0 to 40%",
        "pressure_memory_pct=50, memory, waited for memory",
        "host.disk_write_bytes_per_s=9e8 pressure_io_pct=70 IO:WalSync=4, io, from 20 to 900 MB",
        "sessions_per_s=600, connections, new connections",
        "checkpoint_running=1 checkpoint_busy=0.8 checkpoint_syncing=0.7, checkpoint, syncing",
        "checkpoint_running=1 wal_fpi_per_s=9000 IO:WalWrite=4, checkpoint, full-page writes",
        "vacuums_working=2, vacuum, from 0 to 2",
        // Roots go before their symptoms.
        "host.other_cpu_pct=300 LWLock:WALWrite=6, cpu, other processes",
        "checkpoint_busy=1 IO:WalSync=4 Lock:transactionid=4, checkpoint, checkpoint",
        "cpu_steal_pct=20 vacuums_working=3, vacuum, vacuums",
        // A standstill that explains it all leaves nothing to what merely coincided.
        "Lock:relation=5 vacuums_working=3, lock, Lock:relation"
    })
    void whatExplainsThePauseIsBlamedWithItsEvidence(String seen, String cause, String evidence) {
        Finding spike = spike(new SampledRun(), CALM, CALM + seen);

        assertThat(spike.cause()).isEqualTo(cause);
        assertThat(spike.message()).startsWith("paused").contains(evidence).doesNotContain("; also");
    }

    @ParameterizedTest
    @CsvSource({"runnable=20, cpu", "vacuums_busy=3 runnable=11, vacuum", "sessions_per_s=600 runnable=20, connections"
    })
    void samplesWithoutProcessesAreWeighedByTheRunQueue(String seen, String cause) {
        assertThat(spike(new SampledRun(), "", seen).cause()).isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "'', ''",
        "Lock:transactionid=5, Lock:transactionid=5.5",
        "host.other_cpu_pct=300, host.other_cpu_pct=310",
        "'', host.other_cpu_pct=150 cpu_idle_pct=60",
        "'', others_working=2 cpu_idle_pct=60",
        "'', vacuums_working=0.6",
        "'', vacuums_busy=2",
        "'', cpu_steal_pct=4",
        "'', connections=200",
        "'', LWLock:WALWrite=1",
        "'', checkpoint_running=1",
        "'', checkpoint_running=1 wal_fpi_per_s=9000",
        "'', autovacuum_workers=1",
        "'', host.disk_write_bytes_per_s=9e8 pressure_io_pct=70",
        "'', IO:WalSync=6 pressure_io_pct=0",
        "'', Timeout:PgSleep=8",
        "host.throttled_pct=40, host.throttled_pct=42"
    })
    void whatWasUsualOrTooSlightOrElsewhereIsNot(String usual, String seen) {
        assertThat(spike(new SampledRun(), CALM + usual, CALM + seen).cause()).isEqualTo("unknown");
    }

    @ParameterizedTest
    @CsvSource({
        "Timeout:PgSleep=8, 8 of 8 backends waited on Timeout:PgSleep",
        "vacuums_working=0.6, vacuums at work rose"
    })
    void anUnknownCauseSaysWhatWasSeen(String seen, String words) {
        assertThat(spike(new SampledRun(), CALM, CALM + seen).message())
                .contains("nothing that was sampled explains it, but " + words);
    }

    @Test
    void theBlockerIsTheCulpritAndItsNameStaysOnOneLine() {
        Culprit hostile = new Culprit(21209L, "a\nb", "ann", "pgbench_branches", "-7", null, "select 1");

        assertThat(pause("Lock:relation=8", Map.of(Culprit.BLOCKER, MIGRATION)).message())
                .contains("8 of 8 backends waited for pgbench_accounts, held by pid 21209 (migration)");
        assertThat(pause("Lock:tuple=3 Lock:transactionid=5", Map.of(Culprit.BLOCKER, hostile)))
                .returns(hostile, Finding::culprit)
                .extracting(Finding::message, as(STRING))
                .contains("waited for rows of pgbench_branches, held by pid 21209 (a␊b)")
                .doesNotContain("select 1");
    }

    @Test
    void aBlockerIsBlamedBeforeAnythingIsUsual() {
        Finding first = new SampledRun()
                .seeing(CALM + "Lock:relation=8")
                .suspecting(Culprit.BLOCKER, MIGRATION)
                .steady(1)
                .pause()
                .seeing(CALM)
                .steady(15)
                .findings()
                .get(0);

        assertThat(first).returns("lock", Finding::cause).returns(MIGRATION, Finding::culprit);
    }

    @ParameterizedTest
    @CsvSource({"380, cpu", "250, unknown"})
    void onANoisyHostOtherProcessesAreBlamedOnlyBeyondAllThatWasUsual(int takenPct, String cause) {
        SampledRun run = new SampledRun();
        for (int second = 0; second < 15; second++) {
            run.seeing(CALM + "host.other_cpu_pct=" + second % 5 * 60).steady(1);
        }
        List<Finding> findings = run.seeing(CALM + "host.other_cpu_pct=" + takenPct)
                .pause()
                .seeing(CALM)
                .steady(5)
                .findings();

        assertThat(findings)
                .filteredOn(one -> one.kind() == Finding.Kind.SPIKE)
                .extracting(Finding::cause)
                .containsExactly(cause);
    }

    @Test
    void aQueueBehindOneOfTheBenchmarksOwnBackendsIsNoLock() {
        assertThat(pause("Lock:transactionid=7", Map.of(Culprit.OWN_BLOCKER, MIGRATION)))
                .returns("unknown", Finding::cause)
                .returns(null, Finding::culprit);
    }

    @Test
    void aWriterIsBlamedOnceForItsTrafficAndItsCpuTime() {
        Finding spike = pause(
                "host.disk_write_bytes_per_s=9e8 host.busiest_io_bytes_per_s=8e8 host.other_cpu_pct=200"
                        + " host.busiest_cpu_pct=90 IO:WalSync=2",
                Map.of(Culprit.IO, DD, Culprit.CPU, DD));

        assertThat(spike).returns("io", Finding::cause).returns(DD, Finding::culprit);
        assertThat(spike.message()).endsWith("led by pid 7 (dd)");
    }

    @Test
    void twoCausesAtOnceAreBothNamed() {
        SampledRun run = new SampledRun().seeing(CALM).steady(15);
        run.seeing(CALM + "host.other_cpu_pct=300").at(1, 3000);
        run.seeing(CALM + "host.other_cpu_pct=300 Lock:relation=5")
                .suspecting(Culprit.BLOCKER, MIGRATION)
                .at(1, 1000);
        run.seeing(CALM + "host.other_cpu_pct=300").at(1, 3000);

        assertThat(run.seeing(CALM).steady(5).findings()).singleElement().satisfies(spike -> {
            assertThat(spike.cause()).isEqualTo("cpu");
            assertThat(spike.message()).contains("other processes took", "; also lock: 5 of 8 backends waited for");
        });
    }

    @Test
    void aSagIsBlamedOnAnOldSnapshotOnlyIfTransactionsGotDearer() {
        assertThat(sagUnderAnOldSnapshot(true))
                .returns("snapshot", Finding::cause)
                .returns(MIGRATION, Finding::culprit);
        assertThat(sagUnderAnOldSnapshot(false).cause()).isEqualTo("unknown");
    }

    @Test
    void aClientThatWasStoppedIsBlamedBesideAServerElsewhere() {
        assertThat(spike(new SampledRun(false), CALM, CALM + "host.client_stopped_pct=60")
                        .cause())
                .isEqualTo("client");
    }

    @Test
    void theLogsLinesOfAnEpisodeAreQuotedEvenIfTheyComeLateAndAFloodIsCut() {
        SampledRun run = new SampledRun()
                .steady(10)
                .add(Event.SERVER_LOG, error("before"))
                .steady(5)
                .pause();
        run.add(Event.SERVER_LOG, error("within")).steady(1);
        run.add(
                Event.SERVER_LOG,
                new ServerLog(ServerLog.Kind.AUTOVACUUM, "LOG", "vacuumed", null, null, 1, 1500.0, null));
        run.add(Event.SERVER_LOG, error("after")).steady(20).pause();
        IntStream.range(0, 100).forEach(i -> run.add(Event.SERVER_LOG, error("y".repeat(i) + "x".repeat(5000))));

        List<Finding> findings = run.steady(5).findings();

        assertThat(findings.get(0).log()).containsExactly("ERROR: within", "LOG: vacuumed");
        assertThat(findings.get(1).log()).hasSize(8).allMatch(line -> line.length() < 700);
    }

    @Test
    void linesThatDifferOnlyInTheirFiguresAreQuotedOnce() {
        SampledRun run = new SampledRun().steady(15).pause();
        Stream.of(
                        "process 7 still waiting. Queue: 7.",
                        "process 12 still waiting. Queue: 7, 12.",
                        "process 7 acquired it")
                .forEach(line -> run.add(Event.SERVER_LOG, error(line)));

        assertThat(run.steady(5).findings().get(0).log())
                .containsExactly("ERROR: process 7 still waiting. Queue: 7.", "ERROR: process 7 acquired it");
    }

    @Test
    void theClientsHostIsNotBlamedForAServerElsewhere() {
        assertThat(spike(new SampledRun(false), "", "runnable=20").cause()).isEqualTo("unknown");
    }

    @Test
    void whatHappenedBesideTheSpikeIsNotBlamed() {
        SampledRun run = new SampledRun()
                .steady(15)
                .seeing("vacuums_busy=2")
                .steady(2)
                .seeing("")
                .pause()
                .seeing("runnable=20")
                .steady(5);

        assertThat(run.findings()).extracting(Finding::cause).containsExactly("unknown");
    }

    @Test
    void samplesThatComeLateReviseTheCause() {
        SampledRun run = new SampledRun()
                .steady(15)
                .pauseUnsampled()
                .seeing("Lock:relation=8")
                .lateSamples();
        RunAnalysis analysis = new RunAnalysis(run.ended().get(0));

        assertThat(run.seeing("").steady(3).ended().stream()
                        .flatMap(event -> analysis.accept(event).stream())
                        .filter(Finding.class::isInstance)
                        .map(found -> ((Finding) found).cause()))
                .startsWith("unknown")
                .endsWith("lock");
    }

    @Test
    void aShiftAndTheRecoveryFromItShareTheirCause() {
        SampledRun run = new SampledRun()
                .steady(30)
                .seeing("runnable=20")
                .at(25, 3000)
                .seeing("")
                .steady(20);

        assertThat(run.findings())
                .extracting(Finding::kind, Finding::cause)
                .containsExactly(tuple(Finding.Kind.SHIFT, "cpu"), tuple(Finding.Kind.SHIFT, "cpu"));
    }

    @Test
    void aRunWithoutSamplesHasNoCauses() {
        assertThat(Recordings.report(Recordings.faultEvents("select-faults")).findings())
                .isNotEmpty()
                .allMatch(finding -> finding.cause() == null);
    }

    @Test
    void beingStoredAfterEveryEventChangesNoCause() throws UnreadableException {
        List<Event> events = new SampledRun()
                .steady(15)
                .seeing("Lock:relation=8")
                .pause()
                .seeing("runnable=20")
                .at(15, 3000)
                .ended();
        RunAnalysis kept = new RunAnalysis(events.get(0));
        RunAnalysis stored = new RunAnalysis(events.get(0));

        for (Event event : events) {
            assertThat(stored.accept(event)).isEqualTo(kept.accept(event));
            stored = Codec.decode(Codec.encode(stored), RunAnalysis.class);
        }
    }

    private static ServerLog error(String message) {
        return new ServerLog(ServerLog.Kind.ERROR, "ERROR", message);
    }

    private static Finding sagUnderAnOldSnapshot(boolean dearer) {
        SampledRun run = new SampledRun().seeing(CALM).steady(60);
        for (int second = 1; second <= 120; second++) {
            double pace = 1 - second / 240.0;
            run.seeing(CALM + "xmin_age=1e5 xmin_held_s=" + second + " host.server_cpu_pct="
                            + (dearer ? 300 : 300 * pace))
                    .suspecting(Culprit.XMIN, MIGRATION)
                    .at(1, 10_000 * pace);
        }
        return run.findings().stream()
                .filter(finding -> finding.kind() == Finding.Kind.SAG)
                .findFirst()
                .orElseThrow();
    }

    private static Finding pause(String seen, Map<String, Culprit> suspects) {
        SampledRun run = new SampledRun().seeing(CALM).steady(15).seeing(CALM + seen);
        suspects.forEach(run::suspecting);
        return run.pause().seeing(CALM).steady(5).findings().get(0);
    }

    private static Finding spike(SampledRun run, String usual, String seen) {
        List<Finding> findings = run.seeing(usual)
                .steady(15)
                .seeing(seen)
                .pause()
                .seeing(usual)
                .steady(5)
                .findings();
        List<Finding> spikes = findings.stream()
                .filter(one -> one.kind() == Finding.Kind.SPIKE)
                .toList();
        assertThat(spikes).hasSize(1);
        return spikes.get(0);
    }
}

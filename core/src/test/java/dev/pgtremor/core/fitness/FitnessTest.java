package dev.pgtremor.core.fitness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunFollower;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FitnessTest {
    private static final Culprit PSQL = new Culprit(77L, "psql", "ann", null, null, null, null);

    @Test
    void aTransactionThatIsOpenThroughoutIsToldWithItsHolderAndRemedy() {
        assertThat(findings(20, Event.SERVER, at -> horizon(at, 5000.0 * at, PSQL)))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.kind()).isEqualTo(Finding.Kind.OLD_SNAPSHOT);
                    assertThat(finding.culprit()).isEqualTo(PSQL);
                    assertThat(finding.message())
                            .startsWith(
                                    "pid 77 (psql) held back the xmin horizon for 19 of 20 s, by up to 100,000 transactions")
                            .contains("end that transaction");
                });
    }

    @Test
    void aSlotHasARemedyOfItsOwn() {
        assertThat(findings(20, Event.SERVER, at -> horizon(at, 9000, Culprit.ofProcess(null, "replication slot s1"))))
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).contains("drop or advance that slot"));
    }

    @Test
    void aHorizonThatHoldsNothingBackOrOnlyBrieflyOrIsTheBenchmarksOwnIsNoFinding() {
        Culprit own = new Culprit(5L, "pgbench", "ann", null, null, null, null);

        assertThat(findings(20, Event.SERVER, at -> horizon(at, 3, PSQL))).isEmpty();
        assertThat(findings(30, Event.SERVER, at -> horizon(at < 8 ? at : 0, 9000, PSQL)))
                .isEmpty();
        assertThat(findings(20, Event.SERVER, at -> horizon(at, 9000, own))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        // cpus, idle, steal, server, other, the busiest other process, what the message begins with
        "2,   0,  0, 100,  60, make,      other work took 30% of the host's CPU time",
        "2,   0,  0, 150,  12, kworker,",
        "2,   0, 30, 100,   2, kworker,   the hypervisor took 30%",
        "2,   0, 15, 100,   2, kworker,",
        "2,   8, 40,  80,   2, kworker,",
        "64, 60,  0, 900, 100, make,",
        "8,  50,  0, 100, 300, make,      other work took 38%",
        "2,   0,  0, 100,  60, pgbouncer,",
        "2,   0,  0,    , 150, postgres,",
        "2,   0,  0,    , 150, make,      other work took 75%"
    })
    void onlyWorkThatIsNotTheBenchmarksMakesABusyHost(
            double cpus, double idle, double steal, Double server, double other, String process, String told) {
        Map<String, Double> values = new HashMap<>(Map.of(
                "cpus",
                cpus,
                "cpu_idle_pct",
                idle,
                "cpu_steal_pct",
                steal,
                "other_cpu_pct",
                other,
                "busiest_cpu_pct",
                other));
        values.compute("server_cpu_pct", (name, absent) -> server);
        HostSample sample = new HostSample(values, Map.of(Culprit.CPU, Culprit.ofProcess(9L, process)));

        assertThat(findings(10, Event.AGENT, at -> sample))
                .hasSize(told == null ? 0 : 1)
                .allSatisfy(finding -> assertThat(finding.message().replace("database host", "host"))
                        .startsWith(told));
    }

    @Test
    void aHogCountsByItsOwnTimeWhereTheHostsTicksMissIt() {
        HostSample sample = new HostSample(
                Map.of(
                        "cpus",
                        2.0,
                        "cpu_idle_pct",
                        0.0,
                        "server_cpu_pct",
                        120.0,
                        "other_cpu_pct",
                        2.0,
                        "busiest_cpu_pct",
                        30.0),
                Map.of(Culprit.CPU, Culprit.ofProcess(9L, "make")));

        assertThat(findings(10, Event.AGENT, at -> sample))
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).contains("took 15%", "pid 9 (make)"));
    }

    @ParameterizedTest
    @CsvSource({"98, 0, 1", "70, 0, 0", "75, 20, 1", "40, 20, 0"})
    void aClientIsTheLimitWhenOneOfItsThreadsNeverRests(double threadPct, double stealPct, int told) {
        assertThat(findings(
                        5,
                        Event.AGENT,
                        at -> new HostSample(Map.of("client_thread_cpu_pct", threadPct, "cpu_steal_pct", stealPct))))
                .hasSize(told)
                .allMatch(finding -> finding.kind() == Finding.Kind.CLIENT_BOUND
                        && finding.message().contains("-j"));
    }

    @Test
    void aLongRunHearsOfItAfterAMinuteAndOnceAMinuteUnderOneId() {
        List<Event> events = run(200, Event.SERVER, at -> horizon(at, 9000, PSQL));
        RunFollower follower = new RunFollower(events.get(0));

        List<Finding> said = events.stream()
                .skip(1)
                .flatMap(event -> follower.accept(event).stream())
                .toList();

        assertThat(said).extracting(Finding::toS).containsExactly(61.0, 121.0, 181.0, 200.0);
        assertThat(said).extracting(Finding::id).containsOnly("run.old-snapshot");
        assertThat(said.get(0).state()).isEqualTo(Finding.State.OPEN);
        assertThat(said.get(3).state()).isEqualTo(Finding.State.CLOSED);
    }

    private static ServerSample horizon(double heldS, double age, Culprit holder) {
        return new ServerSample(Map.of("xmin_held_s", heldS, "xmin_age", age), Map.of(Culprit.XMIN, holder));
    }

    private static List<Finding> findings(int seconds, String source, IntFunction<Payload> sample) {
        return Recordings.report(run(seconds, source, sample)).findings();
    }

    private static List<Event> run(int seconds, String source, IntFunction<Payload> sample) {
        SampledRun run = new SampledRun();
        for (int at = 1; at <= seconds; at++) {
            run.steady(1).add(source, sample.apply(at));
        }
        return run.ended();
    }
}

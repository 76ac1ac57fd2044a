package dev.pgtremor.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Criteria;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Topic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.Test;

class FluctuationOperatorTest {
    private static final long IDLE_MS = 5000;

    @Property(seed = "17", tries = 40)
    void onceIdleItHoldsWhatTheWholeComputationGivesForAnyOrderPaceDuplicatesAndRestores(@ForAll long seed)
            throws Exception {
        Random random = new Random(seed);
        List<RunResult> runs = study(random).all();
        List<Snapshot> records = new ArrayList<>(runs);
        for (int i = 0; i < 4; i++) {
            RunResult spoiled = runs.get(random.nextInt(runs.size()));
            records.add(new Exclusion(spoiled.id(), 1, "study", spoiled.variant(), 0, true));
            records.add(new Exclusion(spoiled.id(), random.nextInt(3), "study", spoiled.variant(), 0, false));
        }
        Experiment whole = new Experiment("study");
        records.forEach(whole::accept);
        random.ints(8, 0, records.size()).mapToObj(List.copyOf(records)::get).forEach(records::add);
        Collections.shuffle(records, random);

        try (FluctuationJob job = new FluctuationJob()) {
            for (Snapshot record : records) {
                job.read(job.record(record, random.nextInt(20) == 0));
                job.pass(random.nextInt(5) == 0 ? random.nextInt(100) : 0);
                if (random.nextInt(60) == 0) {
                    job.restore(job.checkpoint());
                }
            }
            for (int i = 0; i < 3; i++) {
                String deleted = runs.get(random.nextInt(runs.size())).id();
                whole.forget(deleted);
                job.order(Order.Kind.DELETE, deleted);
            }
            job.pass(IDLE_MS);

            assertThat(job.standing()).isEqualTo(FluctuationJob.standing(whole.conclusions()));
        }
    }

    @Test
    void aNoteIsNeitherRejectedNorStored() throws Exception {
        try (FluctuationJob job = new FluctuationJob()) {
            job.publish(List.of(new Note("run", 1, "study", "a", 0, "the fan was off")));
            job.checkpoint();

            assertThat(job.written()).isEmpty();
            assertThat(job.entriesAndTimers()).isZero();
        }
    }

    @Test
    void aBurstOfPointsGivesFewVerdictsAndTheLastIsThatOfCompareBeforeTheCheckpoint() throws Exception {
        Runs runs = table(150, "");
        try (FluctuationJob job = new FluctuationJob()) {
            job.publish(runs.all());
            job.checkpoint();

            assertThat(verdicts(job)).hasSizeLessThan(40).last().isEqualTo(runs.compare());
            assertThat(job.counted("batches")).isLessThan(40);
        }
    }

    @Test
    void aLiveRunOfALargeExperimentIsJudgedAtOnceAndSendsOnlyWhatItTouches() throws Exception {
        Runs runs = table(40, "");
        try (FluctuationJob job = new FluctuationJob()) {
            job.publish(runs.all());
            job.pass(IDLE_MS);
            job.written().clear();

            job.publish(runs.at("clients=7").add("b", 900).all().subList(80, 81));

            assertThat(job.conclusions())
                    .extracting(sent -> sent.getClass().getSimpleName())
                    .containsExactlyInAnyOrder("SeriesSnapshot", "VerdictSnapshot", "Finding");
        }
    }

    @Test
    void aFindingThatWasSentAfterTheLastCheckpointIsStillClosedAfterARestore() throws Exception {
        Runs runs = table(20, "").at("clients=1 scale=5").add("a", 100, 101, 99, 100, 50);
        List<RunResult> all = runs.all();
        RunResult outlier = all.get(44);
        try (FluctuationJob job = new FluctuationJob()) {
            job.publish(all.subList(0, 44));
            OperatorSubtaskState checkpoint = job.checkpoint();
            Incoming raising = job.record(outlier, false);
            job.read(raising);
            job.pass(IDLE_MS);
            assertThat(job.standing()).containsKey(outlier.id() + ".apart");

            job.restore(checkpoint);
            job.read(raising);
            job.publish(List.of(new Exclusion(outlier.id(), 1, "study", "a", 0, true)));
            job.pass(IDLE_MS);

            assertThat(job.standing()).doesNotContainKey(outlier.id() + ".apart");
        }
    }

    @Test
    void aVerdictTooLargeForKafkaArrivesWithThePointsThatChangedMost() throws Exception {
        String script = " script=" + "x".repeat(20_000);
        Runs runs = table(60, script).at("clients=61" + script).add("a", 1000).add("b", 100);
        try (FluctuationJob job = new FluctuationJob()) {
            job.publish(runs.all());
            job.pass(IDLE_MS);

            Comparison sent = verdicts(job).get(verdicts(job).size() - 1);
            assertThat(sent.message()).isEqualTo(runs.compare().message());
            assertThat(sent.points())
                    .hasSize(30)
                    .contains(runs.compare().points().get(60));
            assertThat(sent.caveats()).extracting(Comparison.Caveat::kind).contains("points-left-out");
            assertThat(job.written()).noneMatch(record -> record.topic().equals(Topic.REJECTED.topicName()));
        }
    }

    @Test
    void theRunsOfASweepAreJudgedByItsOwnRules() throws Exception {
        Rules lenient = new Rules(95, 30, 30, Metric.LATENCY, Set.of());
        Runs runs = new Runs()
                .judgedBy(lenient.criteria())
                .add("a", 100, 101, 99, 100)
                .add("b", 90, 91, 89, 90);
        try (FluctuationJob job = new FluctuationJob()) {
            job.publish(runs.all());

            assertThat(runs.compare().verdict()).isEqualTo(Verdict.REGRESSION);
            assertThat(verdicts(job)).last().isEqualTo(Comparisons.compare(runs.arm("a"), runs.arm("b"), lenient));
            assertThat(job.conclusions()).noneMatch(Finding.class::isInstance);
        }
    }

    @Test
    void aRecordThatCannotBeAnalysedIsRejectedAndTheRestOfItsBatchCounts() throws Exception {
        Runs runs = table(30, "");
        Comparison expected = runs.compare();
        List<RunResult> records = new ArrayList<>(runs.all());
        records.add(
                50,
                runs.judgedBy(new Criteria(null, 200, 1, 2)).add("b", 900).all().get(60));
        try (FluctuationJob job = new FluctuationJob()) {
            job.publish(records);
            job.pass(IDLE_MS);

            assertThat(job.written())
                    .filteredOn(record -> record.topic().equals(Topic.REJECTED.topicName()))
                    .hasSize(1);
            assertThat(verdicts(job)).last().isEqualTo(expected);
            assertThat(job.counted("rejected")).isOne();
            assertThat(job.counted("records")).isEqualTo(records.size());
            assertThat(job.counted("conclusions")).isEqualTo(job.conclusions().size());
        }
    }

    @Test
    void aReplayThatIsToAlertRepeatsTheFindingsOfAQuietOne() throws Exception {
        try (FluctuationJob job = new FluctuationJob()) {
            for (RunResult run : noisy()) {
                job.read(job.record(run, true));
            }
            job.written().clear();

            job.publish(noisy().subList(0, 1));

            assertThat(job.conclusions()).extracting("kind").containsExactly(Finding.Kind.FLUCTUATION);
            assertThat(job.written()).noneMatch(Outgoing::quiet);
        }
    }

    @Test
    void anExperimentThatRestsLongEnoughIsForgottenAndItsFindingsAreClosed() throws Exception {
        try (FluctuationJob job = noisyExperiment()) {
            long restMs = FluctuationOperator.FORGOTTEN_AFTER.toMillis();
            job.pass(restMs - 1);
            job.order(Order.Kind.RETELL, "study");
            job.pass(2);
            assertThat(job.standing().values()).anyMatch(Finding.class::isInstance);
            job.written().clear();

            job.pass(restMs);

            assertThat(job.conclusions()).isNotEmpty().extracting("state").containsOnly(Finding.State.CLOSED);
            assertThat(job.entriesAndTimers()).isZero();
        }
    }

    @Test
    void aDeletedRunLeavesItsSeriesAndTheOrderIsPassedOnBehindThat() throws Exception {
        try (FluctuationJob job = noisyExperiment()) {
            job.order(Order.Kind.DELETE, noisy().get(0).id());

            assertThat(job.conclusions())
                    .filteredOn(SeriesSnapshot.class::isInstance)
                    .extracting("series.runs")
                    .containsExactly(4);
            assertThat(job.written()).last().matches(Outgoing::order);
        }
    }

    private static List<Comparison> verdicts(FluctuationJob job) throws Exception {
        List<Comparison> verdicts = new ArrayList<>();
        for (Conclusion sent : job.conclusions()) {
            if (sent instanceof VerdictSnapshot verdict) {
                verdicts.add(verdict.comparison());
            }
        }
        return verdicts;
    }

    private static List<RunResult> noisy() {
        return new Runs().at("clients=1").add("a", 600, 1000, 1400, 800, 1200).all();
    }

    private static FluctuationJob noisyExperiment() throws Exception {
        FluctuationJob job = new FluctuationJob();
        job.publish(noisy());
        job.written().clear();
        return job;
    }

    /** One run a side at each point, where "b" is about 10% slower. */
    private static Runs table(int points, String otherParameters) {
        Runs runs = new Runs();
        for (int clients = 1; clients <= points; clients++) {
            runs.at("clients=" + clients + otherParameters).add("a", 1000).add("b", 900 + clients % 7);
        }
        return runs;
    }

    /** Up to three variants and twelve revisions, with collapses, outliers, failures, live runs and new baselines. A third are paired. */
    private static Runs study(Random random) {
        Runs runs = new Runs();
        double change = random.nextBoolean() ? 0.7 : 1;
        double noise = random.nextBoolean() ? 0.01 : 0.1;
        int count = 10 + random.nextInt(90);
        int runsPerRevision = random.nextBoolean() ? 8 : count;
        boolean paired = random.nextInt(3) == 0;
        for (int i = 0; i < count; i++) {
            List<String> sides = List.of("a", i % 6 < 4 ? "b" : "c");
            String variant =
                    paired ? sides.get(i % 2) : List.of("a", "a", "b", "b", "c").get(random.nextInt(5));
            int clients = 1 + (paired ? i / 2 % 2 : random.nextInt(2));
            double level = (variant.equals("b") ? change : 1) * (clients == 2 ? change : 1) * (i > 50 ? change : 1);
            double tps = 1000 * level * Math.exp(noise * random.nextGaussian()) / (random.nextInt(25) == 0 ? 2 : 1);
            if (paired) {
                runs.in(new Block("block-" + i / 2, sides.get(1 - i % 2), "1", 20, true))
                        .with(new Usage(1000, Map.of(Usage.SERVER_CPU, 1e9 / tps, Usage.WAL_BYTES, 1e8 / level)));
            }
            runs.at("clients=" + clients)
                    .labelled("r" + i / runsPerRevision, random.nextInt(60) == 0)
                    .judgedBy(random.nextInt(80) == 0 ? new Criteria("latency", 90, 5, 5) : null);
            switch (random.nextInt(30)) {
                case 0 -> runs.add(variant, tps, List.of(new RunEnd(2, false)));
                case 1, 2 -> runs.add(variant, tps, List.of());
                default -> runs.add(variant, tps);
            }
        }
        return runs;
    }
}

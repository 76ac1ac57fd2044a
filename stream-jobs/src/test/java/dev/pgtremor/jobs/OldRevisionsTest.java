package dev.pgtremor.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.transport.Order;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the fluctuation job keeps of the revisions before a variant's newest 500. */
class OldRevisionsTest {
    private static final int REVISIONS = 1100;

    /** The level from each revision on. The first loss is undone long after it was retired, and the second never. */
    private static final Map<Integer, Double> LEVELS =
            Map.of(0, 1000.0, 40, 900.0, 290, 1000.0, 380, 700.0, 700, 500.0, 1050, 720.0);

    private static final Runs RUNS = new Runs().at("clients=4");

    @BeforeAll
    static void measure() {
        Random random = new Random(1);
        RUNS.labelled("v17", true).add("release", 1000, 1010, 990);
        double level = 0;
        for (int revision = 0; revision < REVISIONS; revision++) {
            level = LEVELS.getOrDefault(revision, level);
            RUNS.labelled("r" + revision, false);
            if (revision == 20) {
                RUNS.add("master", 1, List.of(new RunEnd(2, false))).add("master", 1, List.of(new RunEnd(2, false)));
            } else {
                RUNS.add("master", level * Math.exp(0.01 * random.nextGaussian()));
            }
        }
    }

    @Test
    void changesKeepTheirIdsAndPlacesWhileTheirRevisionsAreRetired() throws Exception {
        List<Conclusion> whole = RUNS.experiment().conclusions();
        try (FluctuationJob job = new FluctuationJob()) {
            List<RunResult> all = RUNS.all();
            for (int from = 0; from < all.size(); from += 85) {
                List<RunResult> some = new ArrayList<>(all.subList(from, Math.min(all.size(), from + 85)));
                Collections.shuffle(some, new Random(from));
                job.publish(some);
                rest(job);
            }

            assertThat(changes(job.standing().values())).hasSize(6).isEqualTo(changes(whole));
            assertThat(only(VerdictSnapshot.class, job.standing().values()).map(VerdictSnapshot::comparison))
                    .containsExactlyElementsOf(only(VerdictSnapshot.class, whole)
                            .map(VerdictSnapshot::comparison)
                            .toList());
            assertThat(only(SeriesSnapshot.class, job.standing().values())).hasSize(REVISIONS);
            assertThat(only(Finding.class, job.standing().values()).map(Finding::id))
                    .containsExactlyElementsOf(
                            only(Finding.class, FluctuationJob.standing(whole).values())
                                    .map(Finding::id)
                                    .toList());
            assertThat(job.counted("retiredRuns")).isEqualTo(REVISIONS - 500 + 1);
            job.restore(job.checkpoint());
            assertThat(job.store().load("study").runs()).hasSize(500 + 3);
            assertThat(only(SeriesSnapshot.class, job.store().allConclusions())).hasSize(500 + 1);
        }
    }

    @Test
    void aRetiredRunThatComesAgainChangesNothingUnlessItIsPartOfARebuild() throws Exception {
        List<RunResult> runs = RUNS.all().subList(0, 520);
        try (FluctuationJob job = new FluctuationJob()) {
            job.publish(runs);
            rest(job);
            job.written().clear();

            job.publish(runs.subList(3, 6));
            rest(job);
            assertThat(job.written()).isEmpty();

            job.order(Order.Kind.RETELL, "study");
            job.publish(runs);
            rest(job);
            assertThat(only(SeriesSnapshot.class, job.standing().values())).hasSize(516);
        }
    }

    private static void rest(FluctuationJob job) throws Exception {
        job.pass(1000);
        job.pass(FluctuationOperator.RETIRED_AFTER.toMillis());
    }

    private static List<List<Object>> changes(Collection<Conclusion> conclusions) {
        return only(HistorySnapshot.class, conclusions)
                .flatMap(snapshot -> snapshot.history().changes().stream())
                .map(OldRevisionsTest::gist)
                .toList();
    }

    private static List<Object> gist(History.Change change) {
        return List.of(change.id(), change.shape(), change.revision(), change.foundAt(), change.undone());
    }

    private static <T> Stream<T> only(Class<T> type, Collection<Conclusion> conclusions) {
        return conclusions.stream().filter(type::isInstance).map(type::cast);
    }
}

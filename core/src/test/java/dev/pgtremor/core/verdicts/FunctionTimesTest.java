package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Figure;
import dev.pgtremor.core.results.RunResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FunctionTimesTest {
    private static final int HZ = 500;
    private static final int TRANSACTIONS = 40_000;

    private static Profile.Method method(String build) {
        return new Profile.Method(HZ, Profile.CallGraph.FLAT, true, true, build);
    }

    /** Some 1,000 samples in f1 to f200, of which fN has 170 / N; and those of {@code more}. */
    private static Profile profile(Random random, double slowness, String build, Map<String, Integer> more) {
        Map<String, Double> expected = new HashMap<>();
        IntStream.rangeClosed(1, 200).forEach(n -> expected.put("f" + n, 170.0 / n));
        more.forEach((name, count) -> expected.merge(name, (double) count, Double::sum));
        Map<String, Long> stacks = new HashMap<>();
        expected.forEach((name, mean) -> {
            double waited = -Math.log(random.nextDouble());
            for (; waited < mean * slowness; waited -= Math.log(random.nextDouble())) {
                stacks.merge("backend;[postgres];" + name, 1L, Long::sum);
            }
        });
        return new Profile(0, 2, true, TRANSACTIONS, method(build), stacks);
    }

    private static Comparison study(
            long seed, int blocks, Map<String, Integer> baseline, String build, Map<String, Integer> candidate) {
        Random random = new Random(seed);
        Runs runs = new Runs();
        for (int block = 0; block < blocks; block++) {
            double slowness = Math.exp(0.13 * random.nextGaussian());
            runs.in(new Block("" + block, "b", "1", 20, true))
                    .with(profile(random, slowness, "one", baseline))
                    .add("a", 1000)
                    .in(new Block("" + block, "a", "1", 20, true))
                    .with(profile(random, slowness, build, candidate))
                    .add("b", 1000);
        }
        return runs.compare();
    }

    private static List<Figure> sure(Comparison comparison) {
        return comparison.functions().stream().filter(Figure::sure).toList();
    }

    @Test
    void threePercentInOneFunctionStandFirstAndAreSure() {
        List<Comparison> studies = IntStream.range(0, 20)
                .mapToObj(seed -> study(seed, 10, Map.of(), "one", Map.of("f10", 30)))
                .toList();

        assertThat(studies).allSatisfy(study -> {
            assertThat(study.functions()).hasSize(20);
            assertThat(study.functions().get(0).name()).isEqualTo("f10");
            assertThat(study.functions().get(0).change()).isCloseTo(30 * 1e6 / HZ / TRANSACTIONS, within(0.5));
        });
        assertThat(studies)
                .filteredOn(study -> sure(study).size() == 1)
                .hasSizeGreaterThanOrEqualTo(18)
                .allMatch(study -> study.explanation().matches("The leading function is f10, with .* µs more."));
    }

    @Test
    void identicalSidesSeldomHaveASureFunction() {
        assertThat(IntStream.range(0, 100)
                        .filter(seed -> !sure(study(seed, 2 + seed % 8, Map.of(), "one", Map.of()))
                                .isEmpty()))
                .hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void aFunctionThatOnlyOneBuildHasIsMarkedAndIsNotToldAsTheCause() {
        Comparison comparison = study(1, 10, Map.of(), "other", Map.of("added", 200, "f10", 30));

        assertThat(sure(comparison))
                .extracting(Figure::name, Figure::presence)
                .containsExactly(tuple("added", Figure.Presence.NEW), tuple("f10", null));
        assertThat(comparison.explanation()).contains("of those that both builds have, is f10");
    }

    @Test
    void aFunctionThatWasSplitUpStandsBehindTheOthers() {
        Comparison comparison = study(
                1, 10, Map.of("whole", 300), "other", Map.of("first", 100, "second", 100, "third", 100, "f10", 30));

        assertThat(sure(comparison)).hasSize(5).first().returns("f10", Figure::name);
    }

    @Test
    void withinOneBuildAFunctionThatOnlyOneSideCallsIsTheCause() {
        assertThat(study(1, 10, Map.of(), "one", Map.of("base_yyparse", 50)).explanation())
                .contains("is base_yyparse");
    }

    @Test
    void timeThatMovedIntoACallerIsMarkedOnBothEnds() {
        Comparison comparison = study(1, 10, Map.of("helper", 60), "other", Map.of("f10", 60));

        assertThat(sure(comparison))
                .extracting(Figure::name, Figure::presence)
                .containsExactlyInAnyOrder(
                        tuple("f10", Figure.Presence.INLINED), tuple("helper", Figure.Presence.INLINED));
        assertThat(comparison.explanation()).isNull();
    }

    @Test
    void sidesThatWereNotProfiledAlikeHaveACaveatAndNoFunctions() {
        Comparison comparison = new Runs()
                .add("a", 1000, 1010)
                .with(profile(new Random(1), 1, "one", Map.of()))
                .add("b", 900, 910)
                .compare();

        assertThat(comparison.functions()).isEmpty();
        assertThat(comparison.caveats())
                .filteredOn(caveat -> caveat.kind().equals("unlike-profiles"))
                .singleElement()
                .satisfies(caveat ->
                        assertThat(caveat.message()).contains("baseline: not profiled; candidate: flat at 500 Hz"));
    }

    @Test
    void aResultKeepsOnlyTheBusiestFunctions() {
        Map<String, Long> stacks = new HashMap<>();
        IntStream.rangeClosed(1, 5000).forEach(n -> stacks.put("backend;function_number_" + n, (long) n));

        RunResult run = new Runs()
                .with(new Profile(0, 2, true, TRANSACTIONS, method("one"), stacks))
                .add("a", 1000)
                .all()
                .get(0);

        assertThat(run.breakdown().functions().samples()).isEqualTo(5000L * 5001 / 2);
        assertThat(run.breakdown().functions().unlisted()).isEqualTo(4701);
        assertThat(Codec.encode(run).length).isLessThan(12_000);
    }
}

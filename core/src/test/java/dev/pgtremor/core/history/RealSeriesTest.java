package dev.pgtremor.core.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.verdicts.Rules;
import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Histories with what real ones have: wild runs, a rough past, cycles and a bad last night. */
class RealSeriesTest {
    private final Runs runs = new Runs().at("clients=4");
    private final SplittableRandom random = new SplittableRandom(3);
    private int revision;
    private int repeats = 1;

    @ParameterizedTest
    @CsvSource({"0, 500, 1", "2, 500, 1", "10, 600, 1", "13, 600, 1", "10, 2000, 1", "10, 300, 2", "14, 300, 3"})
    void oneWildRunNeitherHidesNorMisplacesALaterStep(int wildAt, double wildTps, int runsARevision) {
        repeats = runsARevision;
        nights(wildAt, 1000);
        runs.labelled("r" + revision++, false).add("master", wildTps).add("master", noisy(1000, repeats - 1));
        nights(14 - wildAt, 1000).nights(6, 920);

        assertThat(history().changes())
                .extracting(History.Change::kind, History.Change::revision)
                .containsExactly(tuple(Finding.Kind.REGRESSION, "r15"));
        assertThat(history().changes().get(0).changePct()).isCloseTo(-8, within(1.0));
    }

    @Test
    void aWildRunJustAfterAStepDoesNotMoveIt() {
        nights(15, 1000).nights(1, 920).nights(1, 1500).nights(8, 920);

        assertThat(history().changes()).extracting(History.Change::revision).containsExactly("r15");
    }

    @Test
    void aWildRunIsShownAsItWasMeasured() {
        nights(10, 1000).nights(1, 500).nights(5, 1000);

        History.Mark wild = history().tracks().get(0).marks().get(10);
        assertThat(wild.value()).isCloseTo(500, within(10.0));
        assertThat(wild.level()).isCloseTo(1000, within(10.0));
    }

    @ParameterizedTest
    @CsvSource({"6, 3000", "25, 900"})
    void aRoughPastDoesNotBlindATrack(int calm, double after) {
        repeats = 2;
        DoubleStream.of(200, 1100, 350, 800, 1300, 500, 750).forEach(tps -> nights(1, tps));
        nights(calm, 1000).nights(5, after);

        assertThat(history().changes()).last().satisfies(change -> {
            assertThat(change.revision()).isEqualTo("r" + (7 + calm));
            assertThat(change.changePct()).isCloseTo(after / 10 - 100, within(after / 500));
        });
    }

    @Test
    void aSecondModeThatComesBackAfterACalmIsNoChange() {
        DoubleStream.of(1000, 700, 1000, 1000, 700, 1000, 700, 1000, 1000, 1000, 700)
                .forEach(tps -> nights(1, tps));
        nights(12, 1000).nights(3, 700).nights(3, 1000);

        assertThat(history().changes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCycleIsNoChangeOnceItHasComeRoundTwice(boolean smooth) {
        nights(130, night -> 1000 + 40 * wave(night, smooth));

        assertThat(history().changes())
                .allSatisfy(
                        change -> assertThat(Integer.parseInt(change.foundAt().substring(1)))
                                .isLessThan(52));
        assertThat(history().notes())
                .filteredOn(note -> note.kind().equals("cycle"))
                .singleElement()
                .satisfies(note -> assertThat(note.message()).containsPattern("every 2[345] revisions"));
    }

    @ParameterizedTest
    @CsvSource({"800, 5", "960, 30"})
    void aFallBeyondACycleOrOneThatOutstaysItIsAChange(double tps, int count) {
        nights(84, night -> 1000 + 40 * wave(night, false)).nights(count, tps);

        assertThat(history().changes())
                .last()
                .extracting(History.Change::kind, History.Change::revision, History.Change::undone)
                .containsExactly(Finding.Kind.REGRESSION, "r84", false);
    }

    @Test
    void aRegressionThatComesBackIsNoCycle() {
        nights(30, 1000).nights(4, 900).nights(26, 1000).nights(4, 900);

        assertThat(history().changes()).extracting(History.Change::revision).containsExactly("r30", "r34", "r60");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 12})
    void aLargeFallIsMentionedOnItsFirstNight(int before) {
        nights(before, 1000).nights(1, 700);

        assertThat(history().changes()).isEmpty();
        assertThat(history().notes()).singleElement().satisfies(note -> {
            assertThat(note.kind()).isEqualTo(History.Note.UNPROVEN_FALL);
            assertThat(note.message()).contains("less tps since revision r" + before, "not yet proven");
        });
    }

    @ParameterizedTest
    @CsvSource({"700, 1", "1000, 0"})
    void theNextNightProvesTheFallOrEndsIt(double tps, int changes) {
        nights(12, 1000).nights(1, 700).nights(1, tps);

        assertThat(history().changes()).hasSize(changes);
        assertThat(history().notes()).isEmpty();
    }

    @Test
    void aFallThatIsNotYetProvenLeavesTheChangeBeforeItAlone() {
        History.Change before =
                nights(10, 1000).nights(6, 900).history().changes().get(0);

        assertThat(nights(1, 600).history().changes()).containsExactly(before);
    }

    @Test
    void aRiseOrAFallWithinTheNoiseIsNotMentioned() {
        assertThat(nights(12, 1000).nights(1, 1400).history().notes()).isEmpty();
        assertThat(nights(20, night -> night % 2 == 0 ? 1100 : 900).history().notes())
                .isEmpty();
    }

    @Test
    void itSaysWhenOnlyTheNewestRevisionsAreShown() {
        assertThat(nights(500, 1000).history().notes()).isEmpty();
        assertThat(nights(3, 1000).history().notes())
                .extracting(History.Note::message)
                .containsExactly("only the newest 500 of 503 revisions are shown; changes were sought in all of them.");
    }

    @Test
    void aHistoryThatWasStoredWithoutNotesOpens() throws UnreadableException {
        String stored = "{\"v\":1,\"variant\":\"master\",\"revisions\":[],\"tracks\":[],\"changes\":[]}";

        assertThat(Codec.decode(stored.getBytes(StandardCharsets.UTF_8), History.class)
                        .notes())
                .isEmpty();
    }

    /** From -1 to 1, with a period of 24 revisions. */
    private static double wave(int night, boolean smooth) {
        double sine = Math.sin(2 * Math.PI * (night + 0.5) / 24);
        return smooth ? sine : Math.signum(sine);
    }

    private RealSeriesTest nights(int count, double tps) {
        return nights(count, night -> tps);
    }

    private RealSeriesTest nights(int count, IntToDoubleFunction tps) {
        IntStream.range(0, count)
                .forEach(night ->
                        runs.labelled("r" + revision++, false).add("master", noisy(tps.applyAsDouble(night), repeats)));
        return this;
    }

    private double[] noisy(double tps, int count) {
        return DoubleStream.generate(() -> tps * Math.exp(0.005 * random.nextGaussian()))
                .limit(count)
                .toArray();
    }

    private History history() {
        return Timeline.of(runs.all(), Rules.USUAL).get(0).history();
    }
}

package dev.pgtremor.cli.rendering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.tables.Contents;
import dev.pgtremor.core.tables.OwnTable;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.tables.TableRuns;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ComparisonTextTest {
    private static final List<String> NAMES = List.of(
            "master",
            "13",
            "#2",
            "patched, v2",
            "wal_level=logical",
            "runs",
            "clients",
            "20261226-104058-bf4261.jsonl.gz",
            "größer; schneller",
            "my <b>|\"odd\", name " + "x".repeat(90));

    @Property(seed = "19", tries = 200)
    void everyFormatIsReadBackAndTheTextFitsAMail(
            @ForAll long seed, @ForAll ComparisonText.Format format, @ForAll Metric metric) {
        Assume.that(metric != Metric.P99);
        Random random = new Random(seed);
        Runs runs = study(random);
        Comparison printed = Comparisons.compare(
                runs.arm("a").named(NAMES.get(random.nextInt(NAMES.size()))),
                runs.arm("b").named(NAMES.get(random.nextInt(NAMES.size()))),
                rules(metric));
        boolean plain = format == ComparisonText.Format.TEXT;
        String text = plain && random.nextBoolean() ? ComparisonText.forMail(printed) : format.print(printed);

        Comparison read = readBack(text, OwnTable.ROLES);

        assertThat(List.of(read.metric(), read.points().size(), read.candidate().runs()))
                .as(text)
                .containsExactly(
                        metric, printed.points().size(), printed.candidate().runs());
        assertThat(read.changePct()).as(text).isCloseTo(printed.changePct(), within(0.05));
        // The table's deviations are rounded, by an error that the interval's width multiplies.
        assertThat(margin(read)).as(text).isCloseTo(margin(printed), within(0.005 + 0.01 * margin(printed)));
        assertThat(Contents.of("t", text.lines().toList(), List.of()).sections())
                .as(text)
                .hasSize(1);
        assertThat(text.lines()).allMatch(line -> !plain || line.length() <= 72);
        assertThat(format == ComparisonText.Format.MARKDOWN && text.contains("<b>"))
                .isFalse();
    }

    @ParameterizedTest
    @EnumSource(Metric.class)
    void aSavedTableIsJudgedByItsOwnMetric(Metric metric) {
        String text = "point  a  b  " + metric.label() + "%  runs  sd%  verdict\nall  10  12  +20.0%  3/3  1/1  worse";

        Comparison read = readBack(text, OwnTable.ROLES);

        assertThat(read.metric()).isEqualTo(metric);
        assertThat(read.changePct()).isCloseTo(20, within(1e-6));
    }

    @Test
    void aDeviationJustAboveOnePercentKeepsItsIntervalWhenReadBack() {
        Comparison printed =
                new Runs().add("a", 1000, 1014.9).add("b", 1500, 1522.35).compare();

        Comparison read = readBack(ComparisonText.Format.TEXT.print(printed), List.of("a", "b"));

        assertThat(read.intervalPct().get(0)).isCloseTo(printed.intervalPct().get(0), within(0.1));
    }

    @ParameterizedTest
    @EnumSource(ComparisonText.Format.class)
    void aVerdictWithoutFiguresIsNotTakenForATable(ComparisonText.Format format) {
        Runs runs = new Runs().add("a", 1000, 1010).add("b", 900, 910);
        Comparison withoutCpuTime = Comparisons.compare(runs.arm("a"), runs.arm("b"), rules(Metric.CPU));

        assertThat(arms(format.print(withoutCpuTime), OwnTable.ROLES)).isEmpty();
    }

    @Test
    void namesThatAreTooWideForTheirColumnsStillNameTheSides() {
        Runs runs = new Runs().add("master-with-assertions", 1000, 1010).add("patched-with-assertions", 500, 505);
        String text = ComparisonText.Format.TEXT.print(Comparisons.compare(
                runs.arm("master-with-assertions"), runs.arm("patched-with-assertions"), Rules.USUAL));

        Comparison swapped = readBack(text, List.of("patched-with-assertions", "master-with-assertions"));

        assertThat(swapped.changePct()).isCloseTo(100, within(0.05));
    }

    @Test
    void theLineOfNamesIsNoRowOfTheSentenceAboveIt() {
        String text = """
                less tps.

                20261226-104058-bf4261.jsonl.gz  13
                point  baseline  candidate    tps%  runs        sd%  verdict
                  all     97905      49447  -49.5%   2/2  0.87/0.98  regression
                """;

        assertThat(Contents.of("t", text.lines().toList(), List.of()).sections())
                .singleElement()
                .satisfies(table -> assertThat(table.columns()).contains("13", "tps%"));
    }

    @Test
    void aSureCostIsNotShownWithAnIntervalThatHoldsZero() {
        Runs runs = study(new Random(1_591_719));
        Comparison comparison = Comparisons.compare(runs.arm("a"), runs.arm("b"), Rules.USUAL);

        assertThat(comparison.costs())
                .anyMatch(cost -> cost.sure() && cost.intervalPct().get(0) < 0);
        assertThat(ComparisonText.Format.TEXT.print(comparison)).doesNotContainPattern("\\(-\\S+ to \\+.*sure\\)");
    }

    private static Runs study(Random random) {
        Runs runs = new Runs();
        int each = 1 + random.nextInt(4);
        boolean paired = random.nextBoolean();
        String more = random.nextBoolean() ? " a_rather_long_parameter=value-" : null;
        for (int point = 1 + random.nextInt(5); point > 0; point--) {
            runs.at("clients=" + point + (more == null ? "" : more + point));
            for (int i = 0; i < each; i++) {
                for (String variant : List.of("a", "b")) {
                    boolean baseline = variant.equals("a");
                    double tps = (baseline ? 1e5 : 0.5e5) * point * (1 + 0.02 * random.nextGaussian());
                    runs.in(paired ? new Block(point + "-" + i, baseline ? "b" : "a", "1", 20, true) : null)
                            .with(new Usage((long) (10 * tps), Map.of(Usage.SERVER_CPU, 6e6, Usage.CLIENT_CPU, 2e6)))
                            .add(variant, tps);
                }
            }
        }
        return runs;
    }

    private static Rules rules(Metric metric) {
        return new Rules(99, 1, 2, metric, Set.of());
    }

    /** The upper half of the interval, as a logarithm. */
    private static double margin(Comparison comparison) {
        return Math.log((100 + comparison.intervalPct().get(1)) / (100 + comparison.changePct()));
    }

    private static Comparison readBack(String text, List<String> sides) {
        List<Arm> arms = arms(text, sides).orElseThrow();
        return Comparisons.compare(arms.get(0), arms.get(1), Rules.USUAL);
    }

    private static Optional<List<Arm>> arms(String text, List<String> sides) {
        return TableRuns.read(
                "t",
                text.lines().toList(),
                new TableOptions(sides, List.of(), null, null),
                warning -> Assertions.fail(warning.describe()));
    }
}

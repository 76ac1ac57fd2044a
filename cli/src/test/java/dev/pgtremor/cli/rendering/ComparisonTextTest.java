package dev.pgtremor.cli.rendering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.tables.TableRuns;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Assertions;

class ComparisonTextTest {
    @Property(seed = "19", tries = 150)
    void everyFormatIsReadBackAndTheTextFitsAMail(
            @ForAll long seed, @ForAll ComparisonText.Format format, @ForAll Metric metric) {
        Assume.that(metric != Metric.P99);
        Random random = new Random(seed);
        Runs runs = new Runs();
        int each = 1 + random.nextInt(4);
        String more = random.nextBoolean() ? " a_rather_long_parameter=value-" : null;
        for (int point = 1 + random.nextInt(5); point > 0; point--) {
            runs.at("clients=" + point + (more == null ? "" : more + point));
            for (int i = 0; i < each; i++) {
                runs.add("a", 1e5 * point * (1 + 0.02 * random.nextGaussian()))
                        .add("b", 0.5e5 * point * (1 + 0.02 * random.nextGaussian()));
            }
        }
        String name =
                List.of("patched", "my <b>|\"odd\", name " + "x".repeat(90)).get(random.nextInt(2));
        Comparison printed =
                Comparisons.compare(runs.arm("a"), runs.arm("b").named(name), new Rules(99, 1, 2, metric, Set.of()));
        String text = format.print(printed);

        List<Arm> arms = TableRuns.read(
                        "t",
                        text.lines().toList(),
                        new TableOptions(List.of("baseline", "candidate"), List.of(), null, null),
                        warning -> Assertions.fail(warning.describe()))
                .orElseThrow();
        Comparison read = Comparisons.compare(arms.get(0), arms.get(1), Rules.USUAL);

        assertThat(List.of(read.metric(), read.points().size(), read.candidate().runs()))
                .containsExactly(
                        metric, printed.points().size(), printed.candidate().runs());
        assertThat(read.changePct()).isCloseTo(printed.changePct(), within(0.05));
        assertThat(read.intervalPct().get(0)).isCloseTo(printed.intervalPct().get(0), within(3.0));
        assertThat(text.lines()).allMatch(line -> format != ComparisonText.Format.TEXT || line.length() <= 72);
        assertThat(format == ComparisonText.Format.MARKDOWN && text.contains("<b>"))
                .isFalse();
    }
}

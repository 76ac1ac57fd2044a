package dev.pgtremor.core.output;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptLabelsTest {
    private static final String RUN =
            "progress: 1.0 s, 10.0 tps, lat 1.000 ms stddev 0.500\ntps = 10.0 (without initial connection time)\n";

    private final List<String> mistakes = new ArrayList<>();

    @Test
    void aLabelHoldsUntilItIsChangedOrTakenBack() {
        List<Labels> runs = labelsOfRuns(RUN + "pgtremor: variant=on WAL-Level=logical\n" + RUN + "pgtremor: idle=100\n"
                + RUN + RUN + "pgtremor: variant='my patch' idle= experiment=e revision=09af as_baseline=true\n" + RUN);

        assertThat(runs)
                .extracting(labels -> labels.variant() + ": " + labels.params())
                .containsExactly(
                        "default: ",
                        "on: wal_level=logical",
                        "on: idle=100 wal_level=logical",
                        "on: idle=100 wal_level=logical",
                        "my patch: wal_level=logical");
        assertThat(runs.get(4))
                .extracting(Labels::experiment, Labels::revision, Labels::asBaseline)
                .containsExactly("e", "09af", true);
        assertThat(mistakes).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pgtremor:variant=on\r",
                "2026-01-01T10:00:00.1Z pgtremor: variant=on",
                "> pgtremor:\tvariant=on",
                "\033[1mpgtremor: variant=on\033[0m",
                "pgtremor: variant=3Don",
                "{\"log\":\"pgtremor: variant=\\\"on\\\"\\n\"}"
            })
    void aLineIsReadHoweverItWasSaved(String line) {
        assertThat(labelsOfRuns(line + "\n" + RUN)).extracting(Labels::variant).containsExactly("on");
        assertThat(mistakes).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "+ echo 'pgtremor: variant=on'",
                "+ echo pgtremor: variant=on",
                "  say \"pgtremor: variant=$v\"",
                "pgtremor: run 1 of 6, a at clients=2: 10 tps",
                "pgtremor: warning: no: pgtremor: variant=on x",
                "pgtremor: variant a has no runs"
            })
    void commandsAndOurOwnNotesAreNoLabelLines(String line) {
        assertThat(labelsOfRuns(line + "\n" + RUN)).containsExactly(Labels.NONE);
        assertThat(mistakes).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            variant=my patch          | my      | each word must be KEY=VALUE
            variant = on              | default | each word must be KEY=VALUE
            variant on                | default | each word must be KEY=VALUE
            variant="on               | default | with quotes around
            variant=                  | default | variant has no value
            variant=on --=1           | on      | a key needs a letter
            variant=on as_baseline=y  | on      | as_baseline is true or false
            """)
    void aMistakeIsNamedAndTheGoodWordsHold(String words, String variant, String mistake) {
        assertThat(labelsOfRuns("pgtremor: " + words + "\n" + RUN))
                .extracting(Labels::variant)
                .containsExactly(variant);
        assertThat(mistakes).singleElement().asString().contains(mistake);
    }

    @Test
    void whatIsPastALimitIsRefused() {
        String many = IntStream.range(0, 60).mapToObj(i -> "k" + i + "=1").collect(joining(" "));
        Labels labels = labelsOfRuns("pgtremor: variant=" + "x".repeat(201) + "\npgtremor: variant=a"
                        + " b".repeat(1000) + "\npgtremor: " + many + "\n" + RUN)
                .get(0);

        assertThat(labels.variant()).isEqualTo("default");
        assertThat(labels.params().values()).hasSize(50);
        assertThat(mistakes).hasSize(3);
    }

    @Test
    void secretsAreHiddenInLabelsAndInWarnings() {
        Labels labels = labelsOfRuns(
                        "pgtremor: api_key=s3cr3t db=postgres://ann:s3cr3t@db/x variant=with-hunter2 password = s3cr3t\n"
                                + RUN)
                .get(0);

        assertThat(labels.params()).hasToString("api_key=*** db=postgres://ann:***@db/x");
        assertThat(labels.variant()).isEqualTo("with-***");
        assertThat(mistakes).singleElement().asString().doesNotContain("s3cr3t", "hunter2");
    }

    @Test
    void aRunThatCouldNotStartDoesNotLendItsLabelsToTheNext() {
        assertThat(labelsOfRuns(
                        "pgtremor: variant=a\npgbench: error: could not create connection for setup\npgtremor: variant=b\npgbench (17.2)\n"
                                + RUN))
                .extracting(Labels::variant)
                .containsExactly("a", "b");
    }

    private List<Labels> labelsOfRuns(String text) {
        Secrets secrets = Secrets.knowing(List.of("hunter2"));
        List<Labels> runs = new ArrayList<>();
        OutputParser parser = OutputParser.ofAnyRuns(List.of(new PgbenchDialect()), new OutputParser.Listener() {
            private ScriptLabels latest = ScriptLabels.NONE;

            @Override
            public void labelled(ScriptLabels labels) {
                latest = labels;
            }

            @Override
            public void badLabelLine(String line, String mistake) {
                mistakes.add(ScriptLabels.warning(line, mistake, secrets));
            }

            @Override
            public void runBegan() {
                runs.add(latest.over(Labels.NONE, secrets));
            }

            @Override
            public void payload(Payload payload) {}

            @Override
            public void runEnded(Summary summary, boolean recognised, Long zeroMs, boolean last) {}
        });
        Stream.of(text.split("\n")).forEach(parser::line);
        parser.finish();
        return runs;
    }
}

package dev.pgtremor.core.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableRunsTest {
    private final List<Warning> warnings = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "clients old new\n8 1234.5 1200\n16 2400 2300.25\n",
                "Hi,\n\nI ran 3 tests on 2 hosts:\n\n>> Clients   Old     New\n>> -------------------\n>> 8   1,234.5   1,200\n>>\n>> 16  2,400   2,300.25\n\nThanks for looking\n",
                "```\n| **clients** | `old` | new | % |\n|--:|:-:|---|--|\n| 8 | 1234.5 | 1200 | -2.8% |\n| 16 | 2400 | 2300.25 | -4% |\n```",
                " clients |  old   |   new\n---------+--------+---------\n       8 | 1234.5 |    1200\n      16 |   2400 | 2300.25\n(2 rows)\n",
                "┌───┬───┬───┐\n│ clients │ old │ new │\n├───┼───┼───┤\n│ 8 │ 1234.5 │ 1200 │\n│ 16 │ 2400 │ 2300.25 │\n└───┴───┴───┘",
                "Results;;;\n;;;\nCLIENTS;OLD;NEW;\n8,0;1.234,5;1.200;\n;;;\n16,0;2\u00a0400;2300,25\nAverage;1;2;\n",
                "clients\told\tnew\n8.0E+00\t１２３４.5 tps\t1.2e3\n16\t2'400\t2300.25\n",
                "\"variant\",clients,run,TPS\nold,8,1,\"1,234.5\"\nNew,8,1,1200\nold,16,1,2400\nnew,16,1,2300.25\nother,16,1,1\n"
            })
    void everyFormGivesTheSameRuns(String text) {
        assertThat(read(text).stream()
                        .flatMap(arm -> arm.runs().stream())
                        .map(run -> run.parameters() + " " + run.tps()))
                .containsExactly("clients=8 1234.5", "clients=16 2400.0", "clients=8 1200.0", "clients=16 2300.25");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "clients was new~8 1 2 | t:1: there is no column 'old'; the columns are clients, was, new",
                "variant,tps~was,1~new,2 | the variants are was, new",
                "clients old new~8 1 2~16 -3 4 | t:3: '-3' in the column old is negative",
                "clients old new~8 1 2~16 n/a 4 | t:3: 'n/a' in the column old is not a number",
                "clients old new~8 1 2~16 crash crash | t:3: 'crash'",
                "clients,old,new~8,NaN,2 | t:2: 'NaN'",
                "clients old new~8 1,234 987 | t:2: '1,234' in the column old could have a decimal mark",
                "clients;old;new~8;1.234;987 | t:2: '1.234' in the column old could have",
                "clients old new~8 1 2~16 3~32 5 6 | t:3: this row has 2 cells",
                "clients,old,new~8,,2 | t:1: there are no figures for old",
                "clients old old new~8 1 2 3 | two columns are called 'old'"
            })
    void aMistakeIsNamedWithItsLine(String text, String message) {
        assertThatThrownBy(() -> read(text.replace('~', '\n')))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    @Test
    void aColumnCalledRunHoldsRepeatsAndADashIsAMissingFigure() {
        assertThat(read("run old new\n1 10 -\n2 11 12\n"))
                .extracting(arm -> arm.runs().size(), arm -> arm.runs().get(0).parameters())
                .containsExactly(tuple(2, Parameters.NONE), tuple(1, Parameters.NONE));
    }

    @Test
    void rowsThatAreLeftOutOrPooledInDoubtAreWarnedOf() {
        read("idle other old new\n0 7 5 6\n0 480 500 600\n\nand then some more of them\n100 1 4 6\n");

        assertThat(warnings).extracting(Warning::line).containsExactly(6L, 1L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "old new load~5 6 1~50 60 8 | column load",
                "variant,tps~old,1~old.,2~new,3 | spelt almost like",
                "clients,old,new~1,5,6~#REF!,5,6~4,5,6 | no number like the others"
            })
    void whatMayBeASlipIsWarnedOf(String text, String message) {
        read(text.replace('~', '\n'));

        assertThat(warnings)
                .singleElement()
                .extracting(Warning::message)
                .asString()
                .contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "8800 8790.5\n7100",
                "tps\n8800\n8790,5\n7100\n",
                "8800, 8790.5, 7100",
                "8800,8790.5,7100",
                "> 8,800 tps\n> 8,790.5 tps\n> 7,100 tps",
                "# from the mail\n8800;8790,5;7100"
            })
    void bareNumbersAreOneSeries(String text) {
        assertThat(BareNumbers.read("t", text.lines().toList(), TableOptions.USUAL)
                        .orElseThrow())
                .extracting(RunResult::tps)
                .containsExactly(8800.0, 8790.5, 7100.0);
    }

    @ParameterizedTest
    @CsvSource({
        "0 1 3050 0 1798177498 216~0 2 3051 0 1798177498 999, pgbench -l",
        "8 12000~16 23000, without a header",
        "100~101~oops~99, t:3: 'oops'"
    })
    void otherNumbersAreNotTakenForASeries(String text, String message) {
        assertThatThrownBy(() -> BareNumbers.read("t", List.of(text.split("~")), TableOptions.USUAL))
                .hasMessageContaining(message);
    }

    @Property(seed = "13", tries = 1000)
    void anyTextIsReadOrRefusedButNeverCrashes(
            @ForAll @Chars({'1', '0', ',', '.', ';', '|', ' ', '\n', '"', '-', 'e', '\t'}) @StringLength(max = 40)
                    String body,
            @ForAll @Chars({',', ';', '|', ' '}) char separator) {
        try {
            BareNumbers.read("t", body.lines().toList(), TableOptions.USUAL);
            TableRuns.read(
                            "t",
                            ("c,old,new\n".replace(',', separator) + body)
                                    .lines()
                                    .toList(),
                            new TableOptions(List.of("old", "new"), List.of(), null, null),
                            warnings::add)
                    .ifPresent(arms -> assertThat(Comparisons.compare(arms.get(0), arms.get(1), Rules.USUAL)
                                    .message())
                            .doesNotContain("NaN"));
        } catch (Failure refused) {
            assertThat(refused).hasMessageStartingWith("t");
        }
    }

    private List<Arm> read(String text) {
        return TableRuns.read(
                        "t",
                        text.lines().toList(),
                        new TableOptions(List.of("old", "new"), List.of(), null, null),
                        warnings::add)
                .orElseThrow();
    }
}

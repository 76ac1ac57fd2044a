package dev.pgtremor.producers.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Section;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mails and notes as they were written. In the texts here, ~ is a line break. */
class MailsTest {
    private static final String TWO_TABLES =
            "Hi,~~Read-only:~~clients old new~8 100 110~~And with writes, it is slower:~"
                    + "clients old new~8 50 40~~Regards";

    @TempDir
    Path home;

    private final List<String> notes = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "On Monday, March 2, 2026, someone wrote:~> I saw 3, maybe 4, stalls.~~clients old new~8 1510 1620~16 2950 3170",
                "scale = 100~clients = 8~~shared_buffers 8GB~max_connections 300~~clients old new~8 1510 1620~16 2950 3170",
                "Here are the results~1 of 2 hosts~~clients old new~8 1510 1620~~~16 2950 3170~tested on 17.",
                "clients old new~8 1510 1620~~Clients Old New~16 2950 3170~~clients was is~8 1 2",
                "clients old new~8 1510 1620~16 2950 3170~~clients 16 17~8 1 2",
                "> clients old new~> 8 1510 1620~> 16 2950 3170~~clients mine yours~8 1 2",
                "clients old new~   (tps) (tps)~8 1510 1620 (+7.3%)~16 2950 tps 3170 tps",
                "clients | old | new~8 | 1510 ± 12 | 1620 (+7.3%)~16 | 2950 | 3170 (1.07x)",
                "Scale factor - 300~shared_buffers - 8GB~~clients old new gain~8 1510 1620 7.3~16 2950 3170 7.5~~Scale factor - 1000",
                "old~8 clients: 1510 tps~16 clients: 2950 tps~~new~clients=8: tps = 1620~clients=16: tps = 3170",
                "clients,old,new,note~8,1510,1620,\"after a~restart\"~16,2950,3170,",
                "clients/build 8 16~old 1510 2950~new 1620 3170",
                "clients: 8 16~old: 1510 2950~new: 1620 3170",
                "build clients tps~old 8 1510~old 16 2950~new 8 1620~new 16 3170",
                "old new clients~1510 1620 8~2950 3170 16",
                "old:~clients tps~8 1510~16 2950~~new:~clients tps latency~8 1620 4.9~16 3170 5.0",
                "# old~~| clients | tps |~|-|-|~| 8 | 1510 |~| 16 | 2950 |~~# new~~| clients | tps |~|-|-|~| 8 | 1620 |~| 16 | 3170 |"
            })
    void aTableIsFoundAndReadToItsEnd(String mail) {
        Sides sides = compare(mail, "old", "new");

        assertThat(figures(sides.baseline())).isEqualTo("clients=8 1510, clients=16 2950");
        assertThat(figures(sides.candidate())).isEqualTo("clients=8 1620, clients=16 3170");
        assertThat(sides.caveats()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "We get this on master~1510 1490 1530 1500 1520~~and so on patched~1620 1640 1610 1630",
                "results on master with 64~1510 1490 1530 1500 1520~results on patched with~1620 1640 1610 1630",
                "> master: 1510, 1490, 1530, 1500, 1520~> master patched: 1620 / 1640 / 1610 / 1630",
                "master~1510~1490~1530~1500~1520~patched~1620~1640~1610~1630~~--~+44 20 7946 0000",
                "master~------~run 1: 1510~run 2: 1490~1530 1500 1520~~patched~-------~./pgbench -c 8 -T 60~1620 1640 1610 1630",
                "master:~tps = 1510~tps = 1490~tps = 1530~tps = 1500~tps = 1520~~patched:~tps = 1620 (including connections establishing)~1640 1610 1630",
                "## master~~It took a while.~~1510 1490 1530~~1500 1520~~## patched~~So did these.~~1620 1640 1610 1630"
            })
    void blocksOfNumbersAreNamedByCaptionOrNumber(String mail) {
        for (Sides sides : List.of(compare(mail, "master", "patched"), compare(mail, "#1", "#2"))) {
            assertThat(figures(sides.baseline())).isEqualTo("1510, 1490, 1530, 1500, 1520");
            assertThat(figures(sides.candidate())).isEqualTo("1620, 1640, 1610, 1630");
        }
        assertThat(analyze(mail).series()).extracting(one -> one.runs().size()).containsExactly(5, 4);
    }

    @Test
    void eachTableIsListedWithItsCaptionAndHasItsOwnSeries() {
        PastRuns past = analyze(TWO_TABLES);

        assertThat(past.sections())
                .extracting(Section::describe)
                .containsExactly(
                        "table 1, line 5, 1 row of clients | old | new: \"Read-only\"",
                        "table 2, line 9, 1 row of clients | old | new: \"And with writes, it is slower\"");
        assertThat(past.series()).extracting(Series::name).hasSize(4).contains("new in table 2 at clients=8");
    }

    @Test
    void theFirstOfSeveralTablesIsUsedWithACaveatUnlessOneIsChosen() {
        Sides first = compare(TWO_TABLES, "old", "new");
        Sides second = compare(TWO_TABLES, "old", "new", 2);

        assertThat(figures(first.candidate())).isEqualTo("clients=8 110");
        assertThat(first.compare(Rules.USUAL).caveats())
                .extracting(Comparison.Caveat::kind)
                .contains("several-tables");
        assertThat(figures(second.candidate())).isEqualTo("clients=8 40");
        assertThat(second.caveats()).isEmpty();
        assertThatThrownBy(() -> compare(TWO_TABLES, "old", "new", 3)).hasMessageContaining("it has 2 tables");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mode rows old new~ro 1000 7 8~ro 25000 3 4~rw 1000 2 1 | mode=ro rows=1000 8, mode=ro rows=25000 4, mode=rw rows=1000 1",
                "old  new  reads~7  8  r1~~old  new  writes~2  1  w1 | reads=r1 8, reads=w1 1",
                "Results~      old  new~-c 8  7    9 | point=-c 8 9",
                "Client Count old new %change~8 7 9 +29% | client_count=8 9",
                "build run1 run2 diff~old 1510 1520 1%~new 1620 1630 1% | 1620, 1630"
            })
    void theColumnsThatTellRowsApartAreTheParameters(String mail, String candidate) {
        assertThat(figures(compare(mail, "old", "new").candidate())).isEqualTo(candidate);
        assertThat(notes).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lookup,41210,41377~insert,9120,9004",
                "old,8,1,104330~new,8,1,103785",
                "Results:~~lookup 41210 41377~insert 9120 9004",
                "old 41210~new 41377",
                "8 310 320~16 590 610"
            })
    void aTableWithoutAHeaderIsRefusedByThatName(String mail) {
        assertThatThrownBy(() -> analyze(mail)).isInstanceOf(Failure.class).hasMessageContaining("without a header");
        assertThatThrownBy(() -> compare(mail, "old", "new")).hasMessageContaining("without a header");
    }

    @ParameterizedTest
    @ValueSource(strings = {"and then after a restart", "after a restart"})
    void rowsAfterProseAreNotDroppedInSilence(String prose) {
        String mail = "clients old new~8 1510 1620~~" + prose + "~16 2950 3170~32 5100 5300";

        assertThat(compare(mail, "old", "new").baseline().runs()).hasSize(1);
        assertThat(notes).singleElement().asString().contains(":5: this looks like a row");
    }

    @Test
    void aToolsOutputIsNamedByItsCaptionAndKeepsItsOwnLatency() {
        String mail = "I used~number of clients: 8~~Without patch:~" + excerpt(2, 500) + excerpt(2, 510)
                + "~With patch:~~" + excerpt(1, 990) + "~clients old new~8 505 990";

        Sides sides = compare(mail, "without patch", "with patch");
        PastRuns past = analyze(mail);

        assertThat(figures(sides.baseline())).isEqualTo("500, 510");
        assertThat(sides.candidate().runs().get(0).latencyMs()).isEqualTo(1);
        assertThat(past.sections()).extracting(Section::name).containsExactly("#1", "#2", "table 1");
        assertThat(past.series()).extracting(one -> one.key().variant()).containsOnly("Without patch", "With patch");
        assertThat(past.warnings())
                .extracting(Warning::message)
                .singleElement()
                .asString()
                .contains("--table");
    }

    @Test
    void theRunsOfALoopArePooledByTheirCaption() {
        String log = List.of("master run 1", "patched run 1", "master run 2", "patched run 2").stream()
                .map(caption -> "=== " + caption + " ===~CHECKPOINT~starting vacuum...end.~"
                        + excerpt(1, caption.startsWith("master") ? 500 : 600))
                .collect(joining());

        assertThat(figures(compare(log, "master", "patched").candidate())).isEqualTo("600, 600");
        assertThat(analyze(log).series()).extracting(Series::name).containsExactly("master", "patched");
    }

    @Test
    void severalRunsUnderASentenceAreASeries() {
        String runs = excerpt(1, 500) + excerpt(1, 510);

        assertThat(analyze("On HEAD I get~" + runs + "and with v3~" + runs).series())
                .extracting(Series::name)
                .containsExactly("On HEAD I get", "and with v3");
    }

    @Test
    void columnsOfOneNameAreNotPooled() {
        assertThatThrownBy(() -> analyze("clients old new old new~8 1510 1620 310 320"))
                .hasMessageContaining("two columns are called 'old'");
    }

    @Test
    void variantsThatAreSpeltAlmostAlikeAreWarnedOf() {
        assertThat(analyze("variant,tps~master,1510~Master,1490~master+,1620").warnings())
                .singleElement()
                .asString()
                .contains("'master' and 'Master'");
    }

    @Test
    void runsUnderACounterStayOneSeries() {
        assertThat(analyze("Run 1:~" + excerpt(1, 500) + "Run 2:~" + excerpt(1, 510))
                        .series())
                .hasSize(1);
    }

    @Test
    void theNamesOfLocksDoNotDivideTheirCounts() {
        String counts =
                "~ProcArrayLock~-----~PID 7 lwlock main 4: shacq 900 exacq 100 blk B spindelay~3 dequeue self 5~"
                        + "~WALWriteLock~PID 7 lwlock main 8: shacq 0 exacq 100 blk~B spindelay 0~~";

        Sides sides = compare(
                "Before -~" + counts.replace(" B ", " 10 ").replace("~B", "~10") + "After -~"
                        + counts.replace(" B ", " 20 ").replace("~B", "~20"),
                "before",
                "after");

        assertThat(sides.baseline().lockBlocks().values()).containsExactlyInAnyOrder(0.01, 0.1);
        assertThat(sides.candidate().lockBlocks().values()).containsExactlyInAnyOrder(0.02, 0.2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "old | #3 | 'old' fits #1, #2",
                "#1 | reads | both sides name #1",
                "#1 | #4 | is called '#4'",
                "#1 | other | #3, line 3, 2 numbers: \"new\""
            })
    void aSideThatIsUnclearIsRefusedWithAList(String baseline, String candidate, String message) {
        String mail = "old reads: 101 102~old writes: 51 52~new: 103 104";

        assertThatThrownBy(() -> compare(mail, baseline, candidate)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"100~101~oops~99", "tps~100~101~oops~99", "master:~100~101~n/a~99"})
    void aStrayWordAmongNumbersIsNoCaption(String text) {
        assertThatThrownBy(() -> analyze(text)).hasMessageContaining("is not a number");
    }

    private static String excerpt(int latencyMs, int tps) {
        return "latency average = " + latencyMs + ".000 ms~tps = " + tps + ".0 (without initial connection time)~";
    }

    private static String figures(Arm arm) {
        return arm.runs().stream()
                .map(run -> (run.parameters() + " " + Math.round(run.tps())).strip())
                .collect(joining(", "));
    }

    private Sides compare(String mail, String baseline, String candidate) {
        return compare(mail, baseline, candidate, null);
    }

    private Sides compare(String mail, String baseline, String candidate, @Nullable Integer table) {
        TableOptions options = new TableOptions(List.of(baseline, candidate), List.of(), null, null, table, false);
        return Sides.inFile("-", stream(mail), options, name -> reader(), notes::add);
    }

    private PastRuns analyze(String mail) {
        return reader().listing().readingFrom(stream(mail)).add("-").requireAll();
    }

    private PastRuns reader() {
        return new PastRuns(new ArchiveStore(home), new ImportOptions(Labels.NONE, 75, 0), TableOptions.USUAL, 0);
    }

    private static InputStream stream(String mail) {
        return new ByteArrayInputStream((mail.replace('~', '\n') + "\n").getBytes(UTF_8));
    }
}

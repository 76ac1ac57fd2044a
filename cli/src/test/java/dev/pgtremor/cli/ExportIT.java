package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.tables.Csv;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportIT {
    private static final String SAMPLED = Path.of("../core/src/test/resources/recordings/archives/tpcb-a.jsonl.gz")
            .toAbsolutePath()
            .toString();

    private final Product product;

    ExportIT(@TempDir Path home) {
        product = new Product(home);
    }

    @Test
    void aRunsRowHasTheFiguresOfItsJson() throws IOException {
        JsonNode run = product.run("analyze", "--json", SAMPLED).json().at("/runs/0");

        assertThat(rows(SAMPLED))
                .singleElement()
                .satisfies(row -> assertThat(row)
                        .containsEntry("id", run.get("id").asText())
                        .containsEntry("tps", run.get("tps").asText())
                        .containsEntry(
                                "parameters.clients",
                                run.at("/parameters/clients").asText())
                        .containsEntry(
                                "findings", String.valueOf(run.get("findings").size()))
                        .containsEntry("latency_p99_ms", ""));
    }

    @Test
    void theIntervalsAddUpToTheRun() throws IOException {
        JsonNode run = product.run("analyze", "--json", SAMPLED).json().at("/runs/0");

        List<Map<String, String>> rows = rows(SAMPLED, "--per", "interval");

        assertThat(rows).hasSize(run.get("intervals").asInt());
        assertThat(rows.stream()
                                .mapToDouble(row -> Double.parseDouble(row.get("tps")))
                                .average()
                                .orElseThrow()
                        / run.get("tps").asDouble())
                .isBetween(0.98, 1.02);
    }

    @Test
    void aServersSampleSharesItsRowWithItsWaits() {
        List<Map<String, String>> rows = rows(SAMPLED, "--per", "sample");

        assertThat(rows).extracting(row -> row.get("source")).contains("server", "host");
        assertThat(rows)
                .anyMatch(row -> !row.get("wal_bytes_per_s").isEmpty()
                        && !row.get("waits.CPU").isEmpty())
                .noneMatch(row -> row.get("wal_bytes_per_s").contains("E"));
    }

    @Test
    void aLabelIsNoFormulaAndBreaksNoRow() throws IOException {
        product.record(ProgressLog.steady(1000), "--variant", "=SUM(A1),\"x\"", "--param", "note=@cmd")
                .succeeds();

        assertThat(rows("last"))
                .singleElement()
                .satisfies(row -> assertThat(row)
                        .containsEntry("variant", "'=SUM(A1),\"x\"")
                        .containsEntry("parameters.note", "'@cmd"));
    }

    @Test
    void withoutAnInputTheFiltersChooseAmongAllRunsAndANoteStaysText() throws IOException {
        product.record(ProgressLog.steady(1000), "--variant", "a").succeeds();
        product.record(ProgressLog.steady(2000), "--variant", "b").succeeds();
        product.run("runs", "note", "last", "=1+1,\n\"x\"").succeeds();

        assertThat(rows()).extracting(row -> row.get("note")).containsExactly("", "'=1+1,␊\"x\"");
        assertThat(rows("--variant", "a", "--since", "1h"))
                .extracting(row -> row.get("variant"))
                .containsExactly("a");
        assertThat(rows("default", "--variant", "b", "--per", "interval"))
                .extracting(row -> row.get("variant"))
                .containsOnly("b");
    }

    @Test
    void aLogIsLabelledAndNotFilteredOut() throws IOException {
        assertThat(rows(product.file("run.log", ProgressLog.steady(1000)), "--variant", "a"))
                .extracting(row -> row.get("variant"))
                .containsExactly("a");
    }

    @Test
    void foldedStacksHoldEverySampleOfTheRuns() throws IOException {
        List<String> lines = product.run("export", "--folded", ProfilePageIT.STUDY.toString())
                .succeeds()
                .out()
                .lines()
                .toList();

        assertThat(lines)
                .allMatch(line -> line.matches("[^;]+(;[^;]+)+ \\d+"))
                .anyMatch(line -> line.startsWith("backend;[postgres];hash_bytes "));
        assertThat(lines.stream()
                        .mapToLong(line -> Long.parseLong(line.replaceFirst(".* ", "")))
                        .sum())
                .isEqualTo(ProfilePageIT.samples());
    }

    @ParameterizedTest
    @CsvSource({
        "--folded, holds no profile; record one with 'pgtremor run --profile'",
        "--per=sample, holds no sample",
        "--per=second, --per is run, interval or sample"
    })
    void whatIsNotThereIsSaid(String option, String message) throws IOException {
        Product.Output output = product.run("export", option, product.file("run.log", ProgressLog.steady(1000)));

        assertThat(output.exitStatus()).isEqualTo(2);
        assertThat(output.err()).contains(message);
        assertThat(output.out()).isEmpty();
    }

    private List<Map<String, String>> rows(String... arguments) {
        List<List<String>> lines = product.run(Product.words(List.of("export"), arguments))
                .succeeds()
                .out()
                .lines()
                .map(line -> Csv.cells(line, ','))
                .toList();
        List<String> names = lines.get(0);
        assertThat(lines).allMatch(cells -> cells.size() == names.size());
        return lines.stream()
                .skip(1)
                .map(cells ->
                        IntStream.range(0, names.size()).boxed().collect(Collectors.toMap(names::get, cells::get)))
                .toList();
    }
}

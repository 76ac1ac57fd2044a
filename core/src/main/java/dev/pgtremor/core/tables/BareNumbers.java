package dev.pgtremor.core.tables;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lines of nothing but numbers: one series, a run for each. */
public final class BareNumbers {
    /** No series of runs spans so wide a range, but clients beside tps do. */
    private static final double WIDEST_RANGE = 50;

    /** What may stand around a run's figure: its number, or the rest of the line in which pgbench printed it. */
    private static final Pattern TRIMMINGS = Pattern.compile(
            "(?i)^\\s*(?:(?:run|round|try) ?#?\\d{1,3} ?[:=)-]\\s*)?(?:tps ?[=:])?|\\(including connections establishing\\)");

    private static final Pattern TELEPHONE = Pattern.compile("\\s*\\+\\d{1,3}[ -]\\d.*");

    private BareNumbers() {}

    /** Reads a text of one such series, perhaps under a title. Returns nothing if the text is something else. */
    public static Optional<List<RunResult>> read(String source, List<String> text, TableOptions options) {
        return Contents.of(source, text, List.of()).loneSeries(options);
    }

    /** The lines of numbers from this one on. A stray word among them is kept, so that it is refused by its line. */
    static List<Row> rowsAt(Page page, int start, boolean captioned) {
        List<Row> rows = new ArrayList<>();
        for (int at = start, last = start; at < page.size() && !page.divides(last, at); at = page.next(at + 1)) {
            String line = page.line(at).strip();
            boolean stray = !rows.isEmpty()
                    && at == last + 1
                    && (Numerals.standsForAFigure(line)
                            || (line.matches(captioned ? "\\d\\w*" : "\\S*[^\\s:?]") && isNumbers(page.line(at + 1))));
            if (!stray && !isNumbers(line)) {
                break;
            }
            rows.add(new Row(at + 1L, words(line)));
            last = at;
        }
        return rows;
    }

    static boolean isNumbers(String line) {
        List<String> words = words(line);
        long numbers = words.stream().filter(Numerals::looksNumeric).count();
        return Numerals.looksNumeric(words.get(0))
                && 2 * numbers > words.size()
                && !TELEPHONE.matcher(line).matches();
    }

    /** Whether rows are no one series: their figures span too wide a range, or the first column is far below the last. */
    static boolean areColumns(List<Row> rows) {
        int width = rows.get(0).cells().size();
        if (width < 2 || rows.size() < 2) {
            return false;
        }
        return isWide(rows)
                || rows.stream()
                        .allMatch(row -> row.cells().size() == width
                                && Columns.isRound(row.cells().get(0))
                                && 3 * Numerals.size(row.cells().get(0))
                                        < Numerals.size(row.cells().get(width - 1)));
    }

    static boolean isWide(List<Row> rows) {
        DoubleSummaryStatistics range = rows.stream()
                .flatMap(row -> row.cells().stream())
                .mapToDouble(Numerals::size)
                .filter(size -> size > 0)
                .summaryStatistics();
        return range.getMax() > WIDEST_RANGE * range.getMin();
    }

    static List<RunResult> runs(String source, String variant, List<Row> rows, TableOptions options) {
        Numerals numerals = new Numerals(
                source, rows.stream().flatMap(row -> row.cells().stream()).toList(), options.decimalMark(), false);
        Metric metric = requireNonNullElse(options.metric(), Metric.TPS);
        List<RunResult> runs = new ArrayList<>();
        rows.forEach(row -> row.cells()
                .forEach(cell -> runs.add(TableRuns.run(
                        (variant.equals(source) ? source : source + ":" + row.line()) + "#" + (runs.size() + 1),
                        variant,
                        Parameters.NONE,
                        Map.of(metric, numerals.figure(cell, row.line(), ""))))));
        return runs;
    }

    /** A comma separates numbers when a space follows it, or when it cannot be part of one number. */
    static List<String> words(String line) {
        List<String> words = Stream.of(TRIMMINGS
                        .matcher(line)
                        .replaceAll("")
                        .replaceAll("(?i)(?<=\\d)\\s*(tps|ms)\\b|[\"\\[\\]]", "")
                        .split(",?\\s+(?:/\\s+)?|[;|]|,$", -1))
                .filter(word -> !word.isEmpty())
                .flatMap(word -> word.matches("\\d[\\d.]*(,\\d[\\d.]*)+")
                                && !word.matches(
                                        "\\d+,\\d+|\\d{1,3}(,\\d{2,3})*,\\d{3}(\\.\\d*)?|\\d{1,3}(\\.\\d{3})+,\\d+")
                        ? Stream.of(word.split(",", -1))
                        : Stream.of(word))
                .toList();
        return words.isEmpty() ? List.of(line) : words;
    }
}

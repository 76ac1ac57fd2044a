package dev.pgtremor.cli.sweeps;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.cli.rendering.Markdown;
import dev.pgtremor.cli.rendering.TextTable;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.SeriesSummary;
import dev.pgtremor.sweep.plan.Point;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of a sweep that has one variant, and so no verdict: a row for each point. */
record SeriesTable(List<SeriesSummary> series) {
    private static final List<String> HEADINGS = List.of("point", "runs", "failed", "geomean tps", "CV", "latency ms");

    /** Points that are too wide for a mail get numbers and a legend. */
    String text() {
        List<String> points = points();
        String table = aligned(points);
        if (!ComparisonText.fits(table)) {
            List<String> numbers = IntStream.rangeClosed(1, points.size())
                    .mapToObj(i -> "[" + i + "]")
                    .toList();
            table = aligned(numbers) + "\n"
                    + IntStream.range(0, points.size())
                            .mapToObj(i -> ComparisonText.wrap(numbers.get(i) + " " + points.get(i), "    "))
                            .collect(joining());
        }
        return table + "\n" + ComparisonText.wrap(key(), "");
    }

    String markdown() {
        return Markdown.table(Stream.concat(Stream.of(HEADINGS), rows(points()).stream())
                        .toList()) + "\n" + Markdown.escaped(key()) + "\n";
    }

    private String key() {
        return "The figures are geometric means of the runs of " + series.get(0).variant()
                + ", and CV is that of their tps.";
    }

    private List<String> points() {
        Set<String> varying = Parameters.varying(
                series.stream().map(SeriesSummary::parameters).toList());
        return series.stream()
                .map(one -> one.parameters()
                        .only(name -> name.equals(Point.CLIENTS) || varying.contains(name))
                        .toString())
                .toList();
    }

    private String aligned(List<String> points) {
        TextTable table = new TextTable(HEADINGS.stream()
                .map(heading -> heading.equals(HEADINGS.get(0)) ? heading : ">" + heading)
                .toArray(String[]::new));
        rows(points).forEach(row -> table.add(row.toArray(String[]::new)));
        return table.text();
    }

    private List<List<String>> rows(List<String> points) {
        return IntStream.range(0, series.size())
                .mapToObj(i -> row(points.get(i), series.get(i)))
                .toList();
    }

    private static List<String> row(String point, SeriesSummary one) {
        return List.of(
                point,
                String.valueOf(one.runs()),
                String.valueOf(one.failed()),
                figure(one.geomeanTps()),
                one.cvPct() == null ? "-" : Figures.fixed(one.cvPct(), 1) + "%",
                figure(one.geomeanLatencyMs()));
    }

    private static String figure(@Nullable Double value) {
        return value == null ? "-" : Figures.rounded(value);
    }
}

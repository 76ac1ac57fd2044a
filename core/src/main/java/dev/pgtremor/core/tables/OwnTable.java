package dev.pgtremor.core.tables;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.Verdict;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table that compare prints, and that {@link OwnTableReader} reads back.
 *
 * <p>A row has each side's geometric mean, number of runs and standard deviation. A row of a paired study has the number of
 * its blocks, and the standard deviation of their ratios.
 */
public final class OwnTable {
    /** The headings of the sides' columns where their own names cannot serve. */
    public static final List<String> ROLES = List.of("baseline", "candidate");

    static final List<String> LAST_COLUMNS = List.of("runs", "sd%", "verdict");
    static final List<String> LAST_COLUMNS_IF_PAIRED = List.of("blocks", "sd%", "verdict");

    /** The one column of a table whose parameters are too wide for it, or of a lone point. */
    private static final String POINT = "point";

    private OwnTable() {}

    /**
     * The header and the rows.
     *
     * @param numbered whether to put [1], [2]... in place of the parameters, which {@link #legend} then gives
     * @param exact whether it is for a CSV file, which has all digits, and the headings and words that scripts rely on
     */
    public static List<List<String>> cells(Comparison comparison, boolean numbered, boolean exact) {
        List<String> varying = numbered ? List.of() : varying(comparison);
        boolean paired = comparison.design() == Comparison.Design.PAIRED;
        List<List<String>> rows = new ArrayList<>();
        rows.add(concat(
                varying.isEmpty() ? List.of(POINT) : varying,
                sides(comparison, exact),
                List.of(
                        exact && comparison.metric() == Metric.TPS
                                ? "change"
                                : comparison.metric().label() + "%"),
                paired ? LAST_COLUMNS_IF_PAIRED : LAST_COLUMNS));
        for (Comparison.Point point : comparison.points()) {
            List<String> place = varying.stream()
                    .map(name -> requireNonNullElse(point.parameters().get(name), "-"))
                    .toList();
            Comparison.Cell before = point.baseline();
            Comparison.Cell after = point.candidate();
            rows.add(concat(
                    place.isEmpty()
                            ? List.of(comparison.points().size() == 1 ? "all" : "[" + rows.size() + "]")
                            : place,
                    List.of(figure(before.value(), exact), figure(after.value(), exact)),
                    List.of(Figures.signedPct(point.changePct())),
                    List.of(
                            paired ? String.valueOf(before.runs()) : before.runs() + "/" + after.runs(),
                            paired
                                    ? sd(point.ratioSdPct(), exact)
                                    : sd(before.sdPct(), exact) + "/" + sd(after.sdPct(), exact),
                            exact ? csvWord(point.verdict()) : point.verdict().label())));
        }
        return rows;
    }

    /** What the numbers of numbered points stand for: a line a point, or more where one would be too wide. */
    public static List<String> legend(Comparison comparison, int width) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < comparison.points().size(); i++) {
            String line = "[" + (i + 1) + "]";
            for (String name : varying(comparison)) {
                String entry = " " + name + "="
                        + requireNonNullElse(
                                comparison.points().get(i).parameters().get(name), "-");
                if (line.contains("=") && line.length() + entry.length() > width) {
                    lines.add(line);
                    line = "[" + (i + 1) + "]";
                }
                line += entry;
            }
            lines.add(line);
        }
        return lines;
    }

    /** Says which mean the table has, and what its other columns hold. */
    public static String key(Comparison comparison) {
        Metric metric = comparison.metric();
        return "The figures are geometric means of " + metric.noun()
                + (metric == Metric.CPU ? " per transaction" : "")
                + (metric == Metric.TPS ? "" : " in " + metric.unit()) + ", and " + metric.label()
                + "% is their change. sd% is the standard deviation of the logarithms of "
                + (comparison.design() == Comparison.Design.PAIRED ? "the blocks' ratios." : "the runs.");
    }

    /** Two spaces would end a heading, so a name keeps only single ones. */
    private static List<String> sides(Comparison comparison, boolean exact) {
        List<String> names = Stream.of(comparison.baseline(), comparison.candidate())
                .map(side -> exact
                        ? side.name()
                        : Figures.printable(side.name()).replaceAll("\\h+", " ").strip())
                .toList();
        boolean usable = exact
                ? !names.get(0).equalsIgnoreCase(names.get(1))
                        && names.stream()
                                .allMatch(name -> name.matches("\\w[\\w./=+-]{0,60}")
                                        && !name.matches("(?i)baseline|candidate|variant"))
                : !names.get(0).equals(names.get(1)) && !names.contains("");
        return usable ? names : ROLES;
    }

    private static List<String> varying(Comparison comparison) {
        return List.copyOf(Parameters.varying(
                comparison.points().stream().map(Comparison.Point::parameters).toList()));
    }

    /** Without thousands separators, which no reader could tell from a decimal comma. */
    private static String figure(double value, boolean exact) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(exact ? 12 : Math.max(5, (int) Math.log10(value) + 1)))
                .stripTrailingZeros()
                .toPlainString();
    }

    /** An interval that is read back is as exact as this figure, so one of 1% or more has three digits. */
    private static String sd(@Nullable Double pct, boolean exact) {
        return pct == null ? "-" : Figures.fixed(pct, exact ? 6 : pct < 10 ? 2 : 1);
    }

    private static String csvWord(Verdict verdict) {
        return switch (verdict) {
            case REGRESSION, MIXED -> "worse";
            case IMPROVEMENT -> "better";
            case NO_CHANGE -> "same";
            case INCONCLUSIVE -> "unsure";
        };
    }

    private static List<String> concat(List<String> place, List<String> sides, List<String> change, List<String> rest) {
        return Stream.of(place, sides, change, rest).flatMap(List::stream).toList();
    }
}

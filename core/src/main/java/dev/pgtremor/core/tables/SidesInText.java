package dev.pgtremor.core.tables;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Section.Kind;
import dev.pgtremor.core.verdicts.Arm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the two sides of a comparison in one text: as columns or variants of a table, or else as blocks. */
public final class SidesInText {
    private final Contents contents;
    private final TableOptions options;
    private final Consumer<Warning> warnings;
    private final List<Comparison.Caveat> caveats = new ArrayList<>();

    public SidesInText(Contents contents, TableOptions options, Consumer<Warning> warnings) {
        this.contents = contents;
        this.options = options;
        this.warnings = warnings;
    }

    /** An arm for each side. {@code printed} reads blocks of a tool's output or of lock counts, given a name for them. */
    public List<Arm> arms(BiFunction<String, List<Section>, Arm> printed) {
        List<String> sides = options.sides();
        if (options.table() != null) {
            return armsOf(contents.table(options.table()));
        }
        List<Part> tables = contents.tables().stream()
                .filter(part -> TableRuns.hasSides(requireNonNull(part.table()), sides))
                .toList();
        if (tables.size() > 1) {
            caveats.add(new Comparison.Caveat(
                    "several-tables",
                    "these sides are in " + names(tables) + "; this is "
                            + tables.get(0).section().name() + ", on line "
                            + tables.get(0).section().line() + ", and --table N takes another"));
        }
        if (!tables.isEmpty()) {
            return armsOf(tables.get(0));
        }
        List<List<Part>> named = sides.stream().map(this::named).toList();
        if (named.stream().anyMatch(List::isEmpty)) {
            return refuse(named);
        }
        List<Part> baseline = narrowed(sides.get(0), named.get(0), named.get(1));
        List<Part> candidate = narrowed(sides.get(1), named.get(1), named.get(0));
        if (!Collections.disjoint(baseline, candidate)) {
            throw contents.refusal("both sides name " + names(baseline));
        }
        return List.of(arm(sides.get(0), baseline, printed), arm(sides.get(1), candidate, printed));
    }

    /** What the choice of a table leaves open, once the arms have been read. */
    public List<Comparison.Caveat> caveats() {
        return List.copyOf(caveats);
    }

    private List<Arm> armsOf(Part part) {
        Table table = requireNonNull(part.table());
        warnIfRowsFollow(table);
        return TableRuns.arms(table, contents.page.raw(), options, warnings);
    }

    /** Looks as far as the next table that plainly has a header of its own. */
    private void warnIfRowsFollow(Table table) {
        Page page = contents.page;
        long end = contents.tables().stream()
                .map(Part::section)
                .filter(next -> next.line() > table.lastLine()
                        && next.columns().stream()
                                .anyMatch(name -> Headers.isUsual(name) || table.hasColumns(List.of(name))))
                .mapToLong(Section::line)
                .findFirst()
                .orElse(page.size() + 1L);
        for (int at = page.next(table.lastLine()); at < end - 1; at = page.next(at + 1)) {
            Row row = table.header().fit(at + 1L, page.line(at), table.delimiter());
            if (row.cells().size() == table.header().cells().size()
                    && row.hasNumber()
                    && (!OwnTableReader.isHeader(table.header().cells()) || OwnTableReader.isRow(row.cells()))
                    && row.figures() >= table.rows().get(0).figures()) {
                warnings.accept(new Warning(
                        page.source,
                        at + 1L,
                        "this looks like a row, but the table ended on line " + table.lastLine()
                                + ", so it was not read"));
                return;
            }
        }
    }

    /** The blocks, or the tables, with this number or with the captions that fit the name best. */
    private List<Part> named(String side) {
        if (side.matches("#\\d{1,9}")) {
            boolean onlyTables = contents.tables().size() == contents.parts.size();
            return contents.parts.stream()
                    .filter(part -> part.is(Kind.TABLE) == onlyTables
                            && part.section().number() == Integer.parseInt(side.substring(1)))
                    .toList();
        }
        return Stream.of(Caption.Fit.values())
                .map(fit -> contents.parts.stream()
                        .filter(part -> part.caption().fits(side, fit))
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Several blocks are one side only where a loop printed one caption above each run. */
    private List<Part> narrowed(String side, List<Part> found, List<Part> ofOtherSide) {
        List<Part> left = found.size() > ofOtherSide.size()
                ? found.stream().filter(part -> !ofOtherSide.contains(part)).toList()
                : found;
        String variant = left.get(0).caption().variant();
        if (left.size() > 1
                && !left.stream()
                        .allMatch(part ->
                                part.is(Kind.RUNS) && part.caption().variant().equals(variant))) {
            throw ambiguity(side, left);
        }
        if (left.size() > 1) {
            warnings.accept(new Warning(contents.page.source, null, "'" + side + "' pools the runs of " + names(left)));
        }
        return left;
    }

    private Arm arm(String side, List<Part> parts, BiFunction<String, List<Section>, Arm> printed) {
        Part part = parts.get(0);
        return switch (part.section().kind()) {
            case NUMBERS -> new Arm(side, contents.numbers(part, true, options));
            case TABLE -> onlyColumn(part).named(side);
            case RUNS, LOCK_COUNTS -> {
                Arm arm = printed.apply(side, parts.stream().map(Part::section).toList());
                // Captions that differ in their clients are no repeats, unless the runs themselves tell their clients.
                if (parts.stream()
                                .anyMatch(other -> !other.caption()
                                        .text()
                                        .equals(part.caption().text()))
                        && arm.runs().stream().anyMatch(run -> run.parameters().get("clients") == null)) {
                    throw ambiguity(side, parts);
                }
                yield arm;
            }
        };
    }

    private Failure ambiguity(String side, List<Part> parts) {
        return contents.refusal("'" + side + "' fits " + names(parts) + "; name one by more words or as #N");
    }

    /** A whole table is a side if one of its columns holds the metric. */
    private Arm onlyColumn(Part part) {
        Table table = requireNonNull(part.table());
        warnIfRowsFollow(table);
        Metric metric = requireNonNullElse(options.metric(), Metric.TPS);
        TableOptions all = new TableOptions(
                List.of(),
                options.by(),
                TableRuns.hasMetric(table.header().cells()) ? null : metric,
                options.decimalMark());
        List<Arm> arms = TableRuns.arms(table, contents.page.raw(), all, warnings).stream()
                .filter(arm -> arm.runs().stream().anyMatch(run -> metric.of(run) != null))
                .toList();
        if (arms.size() != 1) {
            throw contents.refusal(part.section().name() + " has " + arms.size() + " columns of " + metric.label()
                    + ", so it is not one side; name two columns as the sides");
        }
        return arms.get(0);
    }

    /** Where the sides may have been meant as columns, reading the likeliest table names the one that it lacks. */
    private List<Arm> refuse(List<List<Part>> named) {
        List<Part> tables = contents.tables();
        List<Part> likely = tables.stream()
                .filter(part -> contents.parts.size() == 1
                        || options.sides().stream()
                                .anyMatch(side -> TableRuns.hasSides(requireNonNull(part.table()), List.of(side))))
                .toList();
        if (!likely.isEmpty()) {
            return armsOf(likely.get(0));
        }
        if (contents.parts.isEmpty()) {
            throw contents.refusal(
                    "it holds no table or block; expected a line of column names, and rows of figures under it");
        }
        throw contents.refusal("no column, variant, caption or block is called '"
                + options.sides().get(named.indexOf(List.<Part>of())) + "'; it holds");
    }

    private static String names(List<Part> parts) {
        return parts.stream().limit(10).map(part -> part.section().name()).collect(joining(", "))
                + (parts.size() > 10 ? " and more" : "");
    }
}

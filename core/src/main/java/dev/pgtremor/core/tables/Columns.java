package dev.pgtremor.core.tables;

import dev.pgtremor.core.events.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells from a table's names and cells which of its columns are parameters. */
final class Columns {
    static final String VARIANT = "variant";
    static final String REVISION = "revision";

    private static final Pattern REPEAT = Pattern.compile("run|run_(no|nr|id|number)|repeat|iteration|");

    /** Names that say a column is a setting, however its values run. */
    private static final Pattern SETTING =
            Pattern.compile("(.*_)?n?(clients?|connections|threads|jobs|scale|scale_factor|partitions)(_count)?");

    /** Names of columns that are worked out from the others. */
    private static final Pattern DERIVED = Pattern.compile(
            "(?i).*(%|(?<![a-z])(diff(erence)?|change|ratio|speed-?up|gain|improvement|delta|std-?dev|pct|percent)(?![a-z])).*");

    private static final Pattern FIGURE = Pattern.compile("(.*_)?(tps|qps|nopm|tpm|lat|latency|p99|stddev)(_.*)?");

    private final List<String> names;
    private final List<Row> rows;

    /** The column of revisions; -1 if there is none, or if it is a parameter like any other. */
    final int revision;

    Columns(List<String> names, List<Row> rows, boolean byRevision) {
        this.names = names;
        this.rows = rows;
        revision = byRevision ? Table.indexOf(names, REVISION) : -1;
    }

    /** A unit may follow the name, or in a corner the name of the rows, as in "clients/build". */
    static boolean namesASetting(String name) {
        return SETTING.matcher(Parameters.name(name.replaceFirst("(?<=.)[/\\\\(].*", "")))
                .matches();
    }

    static boolean isDerived(String name) {
        return DERIVED.matcher(name).matches();
    }

    boolean isRepeat(int column) {
        return REPEAT.matcher(Parameters.name(names.get(column))).matches()
                && !(column == 0 && names.get(0).isEmpty() && Table.indexOf(names, VARIANT) < 0);
    }

    boolean hasFigures(int column) {
        return rows.stream().anyMatch(row -> Numerals.looksNumeric(row.cells().get(column)));
    }

    /** Whether a column only says more about each revision, as its date does: no value comes again under another. */
    boolean describesRevision(int column) {
        if (revision < 0) {
            return false;
        }
        long revisions = distinct(List.of(revision));
        return column == revision
                || (revisions > 1 && distinct(List.of(column)) == distinct(List.of(column, revision)));
    }

    /** The parameters of a wide table, given those columns that the user named as sides. */
    List<Integer> parameters(List<Integer> sides) {
        int firstSide = sides.stream().min(Integer::compare).orElse(Math.max(1, names.size() - 1));
        if (firstSide > 0 && !(sides.isEmpty() && beginsWithFigures())) {
            return leading(firstSide);
        }
        return IntStream.range(1, names.size())
                .filter(column -> !sides.contains(column)
                        && !isRepeat(column)
                        && !describesRevision(column)
                        && (namesASetting(names.get(column)) || holdsLabels(column)))
                .boxed()
                .toList();
    }

    private boolean beginsWithFigures() {
        return revision < 0
                && !namesASetting(names.get(0))
                && !names.get(0).isEmpty()
                && rows.stream()
                        .allMatch(row ->
                                Numerals.near(row.cells().get(0), row.cells().get(1)))
                && !rows.stream().allMatch(row -> isRound(row.cells().get(0)));
    }

    private boolean holdsLabels(int column) {
        return distinct(List.of(column)) > 1
                && rows.stream()
                        .map(row -> row.cells().get(column))
                        .noneMatch(cell -> cell.isEmpty() || Numerals.standsForAFigure(cell));
    }

    /**
     * The first column, and those after it that it takes to tell the rows apart.
     *
     * @param firstSide the first column that is known to hold figures, or else the last one that could
     */
    private List<Integer> leading(int firstSide) {
        List<Integer> by = new ArrayList<>();
        List<Integer> key = new ArrayList<>(revision < 0 ? List.of() : List.of(revision));
        for (int column : IntStream.range(0, firstSide).filter(this::inUse).toArray()) {
            boolean first = key.isEmpty();
            if (isRepeat(column)) {
                key.add(column);
            } else if (column != revision
                    && (first || (column + 1 < names.size() && isSetting(column, key)))
                    && !describesRevision(column)) {
                key.add(column);
                by.add(column);
            } else if (column > revision && hasFigures(column)) {
                break;
            }
        }
        return by;
    }

    /**
     * Measured figures tell rows apart too, but they lie near those of the next column, and are neither round nor come
     * again.
     */
    private boolean isSetting(int column, List<Integer> key) {
        String name = Parameters.name(names.get(column));
        if (namesASetting(names.get(column)) || !hasFigures(column)) {
            return true;
        }
        long near = rows.stream()
                .filter(row ->
                        Numerals.near(row.cells().get(column), row.cells().get(column + 1)))
                .count();
        if (FIGURE.matcher(name).matches() || 2 * near > rows.size()) {
            return false;
        }
        List<Integer> longer = new ArrayList<>(key);
        longer.add(column);
        long values = distinct(List.of(column));
        boolean round = rows.stream().map(row -> row.cells().get(column)).allMatch(Columns::isRound);
        return distinct(longer) > distinct(key)
                ? round || 3 * values <= 2L * rows.size()
                : values == 1 && rows.size() > 2;
    }

    static boolean isRound(String cell) {
        return cell.matches("\\d{1,2}0*")
                || (cell.matches("\\d{1,9}") && Integer.bitCount(Integer.parseInt(cell)) == 1);
    }

    private boolean inUse(int column) {
        return !names.get(column).isEmpty()
                || rows.stream().anyMatch(row -> !row.cells().get(column).isEmpty());
    }

    private long distinct(List<Integer> columns) {
        return rows.stream()
                .map(row -> columns.stream().map(row.cells()::get).toList())
                .distinct()
                .count();
    }
}

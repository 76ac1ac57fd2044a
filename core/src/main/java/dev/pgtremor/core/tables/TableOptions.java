package dev.pgtremor.core.tables;

import dev.pgtremor.core.results.Metric;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read a table.
 *
 * @param sides the names of the baseline and the candidate; none to read every variant
 * @param by the parameter columns; none for the usual ones
 * @param metric what the cells of a wide table or a file of bare numbers are; null for tps
 * @param table which of a file's tables, from 1; null to leave that open
 * @param byRevision whether a column "revision" gives each run's revision, and is no parameter
 */
public record TableOptions(
        List<String> sides,
        List<String> by,
        @Nullable Metric metric,
        @Nullable DecimalMark decimalMark,
        @Nullable Integer table,
        boolean byRevision) {
    public static final TableOptions USUAL = new TableOptions(List.of(), List.of(), null, null);

    public TableOptions(
            List<String> sides, List<String> by, @Nullable Metric metric, @Nullable DecimalMark decimalMark) {
        this(sides, by, metric, decimalMark, null, false);
    }

    /** The same, for a history. */
    public TableOptions withRevisions() {
        return new TableOptions(sides, by, metric, decimalMark, table, true);
    }
}

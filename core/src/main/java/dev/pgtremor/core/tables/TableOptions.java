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
 */
public record TableOptions(
        List<String> sides,
        List<String> by,
        @Nullable Metric metric,
        @Nullable DecimalMark decimalMark) {
    public static final TableOptions USUAL = new TableOptions(List.of(), List.of(), null, null);
}

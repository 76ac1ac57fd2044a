package dev.pgtremor.cli.command;

import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.tables.DecimalMark;
import dev.pgtremor.core.tables.TableOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read a table. */
public final class TableFlags {
    @Option(
            names = "--by",
            paramLabel = "COLUMN",
            split = ",",
            description =
                    "A table's parameter columns. Default: the leading ones that tell the rows of a wide table apart; all but variant, run and the figures of a long one.")
    private List<String> by = new ArrayList<>();

    @Option(
            names = "--decimal",
            paramLabel = "point|comma",
            description = "The decimal mark, for a file that leaves it open.")
    private @Nullable DecimalMark decimalMark;

    @Option(
            names = "--table",
            paramLabel = "N",
            description = "Which of a file's tables to read, from 1. 'pgtremor analyze FILE' lists them.")
    private @Nullable Integer table;

    public TableOptions options(List<String> sides, @Nullable Metric metric) {
        return new TableOptions(sides, by.stream().map(String::strip).toList(), metric, decimalMark, table, false);
    }
}

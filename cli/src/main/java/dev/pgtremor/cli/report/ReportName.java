package dev.pgtremor.cli.report;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** Refuses a name that promises another format than a report has. */
public final class ReportName {
    private static final Set<String> OF_FIGURES =
            Set.of("csv", "tsv", "json", "jsonl", "xls", "xlsx", "ods", "parquet");
    private static final Set<String> OF_OTHER_FORMATS = Set.of(
            "txt",
            "md",
            "markdown",
            "eml",
            "pdf",
            "doc",
            "docx",
            "png",
            "svg",
            "jpg",
            "jpeg",
            "xml",
            "yaml",
            "yml",
            "gz",
            "zip");

    private ReportName() {}

    /** Any other ending passes, and so does none: a script may write to a pipe, or to a temporary file. */
    public static void requireHtml(Path file) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        String ending = name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
        if (OF_FIGURES.contains(ending) || OF_OTHER_FORMATS.contains(ending)) {
            throw Failure.badInput("a report is HTML, so it is not written to " + Figures.printable(file.toString())
                    + "; give a name that ends in .html"
                    + (OF_FIGURES.contains(ending) ? ", or use 'pgtremor export' for CSV or JSON" : ""));
        }
    }
}

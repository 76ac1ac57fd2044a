package dev.pgtremor.core.tables;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one file's numbers. Whether 1,234 is a thousand or one is decided by its other numbers, and never guessed. */
final class Numerals {
    private static final Pattern NUMERIC =
            Pattern.compile("[-+−]?(?:\\d[\\d.,'’_ ]*|[.,]\\d+)(?:[eE][-+]?\\d{1,3})?\\s*(?i:tps|ms)?");
    private static final Pattern WITH_POINT =
            Pattern.compile("(?:\\d+|[1-9]\\d{0,2}(?:,\\d{2,3})*,\\d{3})?(?:\\.\\d*)?(?:[eE][-+]?\\d+)?");
    private static final Pattern WITH_COMMA =
            Pattern.compile("(?:\\d+|[1-9]\\d{0,2}(?:\\.\\d{3})+)?(?:,\\d+)?(?:[eE][-+]?\\d+)?");

    private static final Pattern IN_PLACE_OF_A_FIGURE = Pattern.compile(
            "\\(?[-+−~]?\\d[\\d.,]* ?[%x]\\)?|[-–—]|#[A-Z/0]+[!?]?|(?i:n/a|-?nan|-?inf|null|error|failed|crash(?:ed)?|timeout)");

    /** Far above any throughput, and below any epoch time. */
    private static final double LARGEST = 1e9;

    private final String source;
    private final @Nullable DecimalMark mark;

    /** In a file with semicolons between its cells, a point may well group thousands. */
    private final boolean pointInDoubt;

    Numerals(String source, Collection<String> all, @Nullable DecimalMark given, boolean semicolons) {
        this.source = source;
        List<String> numbers =
                all.stream().filter(Numerals::looksNumeric).map(Numerals::bare).toList();
        boolean point = numbers.stream()
                .anyMatch(text -> WITH_POINT.matcher(text).matches()
                        && !WITH_COMMA.matcher(text).matches());
        boolean comma = numbers.stream()
                .anyMatch(text -> WITH_COMMA.matcher(text).matches()
                        && !WITH_POINT.matcher(text).matches());
        mark = given != null ? given : point == comma ? null : point ? DecimalMark.POINT : DecimalMark.COMMA;
        pointInDoubt = semicolons || comma;
    }

    static boolean looksNumeric(String cell) {
        return cell.length() < 50 && NUMERIC.matcher(cell).matches();
    }

    /** Whether a cell is a number, a percentage or a factor, or what people write where a run gave none. */
    static boolean standsForAFigure(String cell) {
        return looksNumeric(cell) || IN_PLACE_OF_A_FIGURE.matcher(cell).matches();
    }

    /** A cell's size, roughly, whatever its decimal mark; NaN if it is no number. */
    static double size(String cell) {
        String text = looksNumeric(cell.strip()) ? bare(cell.strip()) : "";
        if (text.matches("[1-9]\\d{0,2}(\\.\\d{3})+,\\d+|\\d{1,3}(\\.\\d{3}){2,}")) {
            text = text.replace(".", "");
        } else if (text.matches("[1-9]\\d{0,2}(,\\d{2,3})*,\\d{3}(\\.\\d*)?")) {
            text = text.replace(",", "");
        }
        return text.matches("(\\d+[.,]?\\d*|[.,]\\d+)([eE][-+]?\\d+)?")
                ? Double.parseDouble(text.replace(',', '.'))
                : Double.NaN;
    }

    /** Whether two cells could be measurements of one thing. */
    static boolean near(String one, String other) {
        double ratio = size(one) / size(other);
        return ratio > 0.5 && ratio < 2;
    }

    /** A measured figure. */
    double figure(String cell, long line, String column) {
        String where = source + ":" + line + ": '" + Figures.printable(cell) + "'"
                + (column.isEmpty() ? "" : " in the column " + column);
        if (!looksNumeric(cell)) {
            throw Failure.badInput(where + " is not a number");
        }
        if (cell.startsWith("-") || cell.startsWith("−")) {
            throw Failure.badInput(where + " is negative, which no throughput or latency is");
        }
        double value = read(bare(cell), where).doubleValue();
        if (value >= LARGEST) {
            throw Failure.badInput(where + " is too large for a throughput or a latency");
        }
        return value;
    }

    /** A parameter's value, with numbers in one spelling so that 8 and 8.0 are one point. Versions such as 3.10 stay as they are. */
    String parameter(String cell) {
        if (cell.matches("\\d([.,]\\d{1,15})?[eE][-+]\\d{2}")) {
            return new BigDecimal(cell.replace(',', '.')).stripTrailingZeros().toPlainString();
        }
        if (cell.matches("\\d+[.,]0{1,2}")) {
            return cell.replaceFirst("[.,].*", "");
        }
        if (cell.matches("[1-9]\\d{0,2}([" + (mark == DecimalMark.COMMA ? "." : ",") + "' ’]\\d{3})+")) {
            return cell.replaceAll("\\D", "");
        }
        return mark == DecimalMark.COMMA && cell.matches("\\d+,\\d+") ? cell.replace(',', '.') : cell;
    }

    private BigDecimal read(String text, String where) {
        boolean asPoint = mark != DecimalMark.COMMA && WITH_POINT.matcher(text).matches();
        boolean asComma = mark != DecimalMark.POINT && WITH_COMMA.matcher(text).matches();
        if (asPoint && asComma && (text.contains(",") || (pointInDoubt && text.contains(".")))) {
            throw Failure.badInput(
                    where
                            + " could have a decimal mark or a thousands separator, and nothing else in the file tells which; say --decimal point or --decimal comma");
        }
        if (!asPoint && !asComma) {
            throw Failure.badInput(where + " is not a number"
                    + (mark == null ? "" : " with a decimal " + mark.name().toLowerCase(Locale.ROOT)));
        }
        return new BigDecimal(
                asPoint ? text.replace(",", "") : text.replace(".", "").replace(',', '.'));
    }

    private static String bare(String cell) {
        return cell.replaceAll("(?i)^[-+−]|\\s*(tps|ms)$", "").replaceAll("['’_ ](?=\\d{3}(?!\\d))", "");
    }
}

package dev.pgtremor.core.tables;

import dev.pgtremor.core.events.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a line that names columns from a sentence, a setting and a row of figures. */
final class Headers {
    /** A line with one of these words is a sentence. */
    private static final Pattern SENTENCE_WORD = Pattern.compile(
            "(?<!\\S)(?i:the|is|are|were|we|i've|my|you|this|that|these|here|get|got|have|has)(?!\\S)|(?<!\\S)I \\p{Ll}");

    /** So is one that these words join, unless it also has a usual name of a column. */
    private static final Pattern JOINING_WORD =
            Pattern.compile("(?i)(?<!\\S)(?:on|with|without|for|of|in|and|at|from|to|using) \\S");

    private static final Pattern USUAL_NAME = Pattern.compile(
            "variant|revision|run|test|query|benchmark|workload|name|version|tps|latency(_ms)?|p99(_ms)?");

    /** Spaces within one name, in a header whose names are set apart by single spaces too. */
    private static final Pattern WITHIN_A_NAME = Pattern.compile(
            "(?i)(?<=clients?|threads?) (?=count)|(?<=scale) (?=factor)|(?<=number|no\\.?|#) (?=of |clients)|(?<= of|with|without|[ ]%) | (?=\\()|(?<=run) (?=\\d)");

    private Headers() {}

    /** The header that this line is, as a table without rows; null if it is none. */
    static @Nullable Table at(Page page, int at) {
        String line = page.line(at);
        int next = page.next(at + 1);
        if (page.line(next).chars().noneMatch(Character::isDigit) || OwnTableReader.hasNamesAt(page, next)) {
            return null;
        }
        for (Delimiter delimiter : Delimiter.values()) {
            for (List<String> names : readings(line, delimiter)) {
                Row header = new Row(at + 1L, names);
                if (heads(page, header, next, line, delimiter)) {
                    return Table.headed(page.source, delimiter, header);
                }
            }
        }
        // An indented header may leave its first column without a name.
        if (indent(line) >= indent(page.line(next)) + 2 || (line.startsWith("\t") && indent(page.line(next)) == 0)) {
            for (Delimiter delimiter : List.of(Delimiter.GAP, Delimiter.SPACE)) {
                Row header = new Row(
                        at + 1L,
                        Stream.concat(Stream.of(""), delimiter.split(line).stream())
                                .toList());
                if (heads(page, header, next, line, delimiter)) {
                    return Table.headed(page.source, delimiter, header);
                }
            }
        }
        return null;
    }

    private static int indent(String line) {
        return line.length() - line.stripLeading().length();
    }

    static boolean isSentence(String line) {
        String text = line.strip();
        return SENTENCE_WORD.matcher(text).find() || text.matches("[^:]*(:|[\\p{L})][?!]|\\p{L}{5}[.,])");
    }

    private static List<List<String>> readings(String line, Delimiter delimiter) {
        if (!delimiter.mayBeIn(line)) {
            return List.of();
        }
        if (!delimiter.loose()) {
            return List.of(delimiter.split(line));
        }
        List<List<String>> readings = new ArrayList<>(List.of(delimiter.split(line)));
        if (delimiter == Delimiter.SPACE) {
            readings.add(delimiter.split(WITHIN_A_NAME.matcher(line).replaceAll("\u00a0")).stream()
                    .map(name -> name.replace('\u00a0', ' '))
                    .toList());
        }
        return readings;
    }

    private static boolean heads(Page page, Row header, int next, String line, Delimiter delimiter) {
        List<String> names = header.cells();
        Row first = header.fit(next + 1L, page.line(next), delimiter);
        if (header.filled() < 2 || first.cells().size() != names.size()) {
            return false;
        }
        if (OwnTableReader.isHeader(names)) {
            return true;
        }
        boolean usual = names.stream().anyMatch(Headers::isUsual);
        if (first.figures() == 0
                || Numerals.looksNumeric(names.get(0))
                || names.stream().allMatch(name -> name.isEmpty() || Numerals.looksNumeric(name))
                || (header.hasNumber() && !numbersAreNames(header, first, usual))) {
            return false;
        }
        // Prose has spaces and commas too, but seldom tabs, bars or bare commas.
        if (!delimiter.loose() && !(delimiter == Delimiter.COMMA && line.contains(", "))) {
            return true;
        }
        boolean aligned = delimiter == Delimiter.GAP && first.mostlyFigures() && names.size() > 2;
        boolean prose = isSentence(line)
                || (delimiter == Delimiter.SPACE
                        && (!isUsual(names.get(0)) || couldBeASeries(header, first))
                        && Delimiter.SPACE.split(line).size() > 2
                        && JOINING_WORD.matcher(line).find());
        return (aligned || !prose)
                && (usual || first.mostlyFigures())
                && !(delimiter == Delimiter.COMMA && couldBeADecimal(first))
                && !names.contains("=")
                && !names.contains("-")
                && !first.cells().contains("=")
                && !isSetting(header, first)
                && !alike(header, first);
    }

    static boolean isUsual(String name) {
        return Columns.namesASetting(name)
                || USUAL_NAME.matcher(Parameters.name(name)).matches();
    }

    /** Whether the row begins with two like figures, and so may be repeats under a caption. */
    private static boolean couldBeASeries(Row header, Row first) {
        return Numerals.near(first.cells().get(0), first.cells().get(1))
                && !Columns.namesASetting(header.cells().get(0))
                && !Columns.isRound(first.cells().get(0));
    }

    /** Versions and counts of clients name columns. Figures are neither so short nor so round, and lie near those below. */
    private static boolean numbersAreNames(Row header, Row first, boolean usual) {
        List<String> below = first.cells();
        if (Numerals.looksNumeric(below.get(0))) {
            return !couldBeASeries(header, first);
        }
        return !header.cells().get(0).equals(below.get(0))
                && IntStream.range(1, below.size()).allMatch(i -> {
                    String name = header.cells().get(i);
                    return !Numerals.looksNumeric(name)
                            || ((Columns.isRound(name) || name.matches("\\d{1,3}|\\d{1,2}(\\.\\d{1,3}){1,2}|20\\d\\d"))
                                    && (usual || !Numerals.near(name, below.get(i))));
                });
    }

    /** Such as 8790,5 under a title that has a comma in it. */
    private static boolean couldBeADecimal(Row first) {
        return String.join(",", first.cells()).matches("\\d{3,},\\d{1,2}");
    }

    /** Such as "shared_buffers 8GB" above "max_connections 300". */
    private static boolean isSetting(Row header, Row first) {
        return header.cells().size() == 2
                && !Numerals.looksNumeric(first.cells().get(0))
                && (header.cells().get(0).endsWith(":") || header.cells().get(1).matches("\\d.*|on|off"));
    }

    /** Two messages of one program, in which the numbers change and the words stay. */
    private static boolean alike(Row one, Row other) {
        return IntStream.range(0, one.cells().size())
                        .filter(i -> one.cells().get(i).equals(other.cells().get(i))
                                && one.cells().get(i).chars().anyMatch(Character::isLetter))
                        .count()
                >= 2;
    }
}

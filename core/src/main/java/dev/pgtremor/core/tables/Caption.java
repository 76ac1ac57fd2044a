package dev.pgtremor.core.tables;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.output.Secrets;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the writer says above a table or a block.
 *
 * @param text the last sentence or heading; empty if there is none
 * @param title whether it is set as a title: with a colon, as a heading, or underlined
 * @param context the last few lines, for a name that stands further up
 */
record Caption(String text, boolean title, String context) {
    static final Caption NONE = new Caption("", false, "");

    /** The ways in which a name may fit a caption, from the closest to the loosest. */
    enum Fit {
        WHOLE,
        START,
        WORDS,
        CONTEXT
    }

    /** A mail program breaks no line that is shorter than this. */
    private static final int WRAPPED_LENGTH = 50;

    private static final int CONTEXT_LINES = 6;
    private static final int LONGEST = 160;

    /** A paragraph that nothing wrapped is still shorter. */
    private static final int LONGEST_LINE = 2000;

    /** Lines without words, times of day, and what pgbench, sysbench and a server print around a run. */
    private static final Pattern NOISE = Pattern.compile(
            "^\\P{L}*$|^\\s*(```|~~~)|\\d:\\d\\d:\\d\\d|vacuum.*\\.\\.\\.|^\\s*end\\.$|tuples \\(|done in \\d|^(NOTICE|LOG|WARNING|pgbench):|^\\s{4}.*:\\s+[\\d./]+$|^Threads fairness|^\\(\\d+ rows?\\)");

    /** A command, a statement or a setting is a caption only where nothing else is said. */
    private static final Pattern CODE = Pattern.compile("^\\s*([$\\\\]|\\.?/|\\w+ = \\S+$)|;$|bench .*-\\w.*[^:]$");

    private static final Pattern COUNTER =
            Pattern.compile("(?i)\\b(run|round|iteration|repeat|pass|try|test)[ =#:_-]*\\d{1,3}( ?(of|/) ?\\d+)?\\b");
    private static final Pattern CLIENTS =
            Pattern.compile("(?i)\\b\\d+ (clients?|threads?)\\b|\\b(clients?|threads?)[ =:]*\\d+|-[cj] ?\\d+");
    private static final Pattern ORNAMENT = Pattern.compile("^[\\s#*=_`,-]+|[\\s#*=_`:;,.-]+$");
    private static final Pattern MARKED = Pattern.compile(".*:\\W*|\\s*(#+ |[=*-]{2}).*");

    /** The caption among the lines from {@code from} up to, but without, {@code to}. */
    static Caption above(Page page, int from, int to, Predicate<String> boilerplate) {
        List<Integer> said = IntStream.iterate(to - 1, at -> at >= from, at -> at - 1)
                .filter(at -> !page.written(at).isBlank()
                        && page.written(at).length() <= LONGEST_LINE
                        && !NOISE.matcher(page.written(at)).find()
                        && !boilerplate.test(page.written(at).strip()))
                .limit(CONTEXT_LINES)
                .boxed()
                .toList();
        if (said.isEmpty()) {
            return NONE;
        }
        int last = said.stream()
                .filter(at -> !CODE.matcher(page.written(at).strip()).find())
                .findFirst()
                .orElse(said.get(0));
        String text = page.written(last).strip();
        boolean title = MARKED.matcher(text).matches() || page.written(last + 1).matches("\\s*[-=~]{3,}\\s*");
        for (int at = last - 1; said.contains(at) && page.written(at).length() >= WRAPPED_LENGTH; at--) {
            text = page.written(at).strip() + " " + text;
        }
        return new Caption(
                plain(text.replaceFirst("(?s).*[.!?]\\s+(?=\\p{Lu})", "")),
                title,
                said.stream().map(page::written).collect(Collectors.joining(" ; ")));
    }

    /** The label before the figures of a line. */
    static Caption inline(String label) {
        return new Caption(plain(label), true, label);
    }

    boolean fits(String name, Fit fit) {
        String wanted = "_" + Parameters.name(name) + "_";
        String words = "_" + Parameters.name(fit == Fit.CONTEXT ? context : text) + "_";
        return !wanted.equals("__")
                && switch (fit) {
                    case WHOLE -> words.equals(wanted);
                    case START -> words.startsWith(wanted);
                    case WORDS, CONTEXT -> words.contains(wanted);
                };
    }

    /** What a loop prints above each run of one variant, whatever its clients. */
    String variant() {
        return plain(CLIENTS.matcher(text).replaceAll(""));
    }

    private static String plain(String text) {
        String cut = Secrets.NONE.hide(text);
        cut = cut.length() > LONGEST ? cut.substring(0, LONGEST) + "…" : cut;
        return ORNAMENT.matcher(COUNTER.matcher(cut).replaceAll(""))
                .replaceAll("")
                .replaceAll("\\s+", " ");
    }
}

package dev.pgtremor.core.output;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines that one tool prints. Patterns are not tied to the start of a line, so whatever a mail program, a container or a CI
 * system puts in front does no harm.
 */
public interface Dialect {
    /** A figure as tools print it. Bounded, so that sums of its squares stay finite. */
    String NUMBER = "(\\d{1,15}(?:\\.\\d{1,12})?)";

    String COUNT = "(\\d{1,18})";

    /** The name of the tool, as it stands in a run's result. */
    String tool();

    /** Returns null for a line that this tool does not print. */
    @Nullable
    Line read(String text, SummaryDraft soFar);

    /** Whether the tps is the last figure of a summary. */
    default boolean endsWithTps() {
        return false;
    }

    /** A line of the header or the summary: the words that announce it, the figures that follow, and where they go. */
    record Rule(String key, Pattern pattern, boolean opensSummary, BiConsumer<SummaryDraft, MatchResult> effect) {
        public static Rule of(String key, String figures, BiConsumer<SummaryDraft, MatchResult> effect) {
            return new Rule(key, Pattern.compile("(?<!\\w)" + Pattern.quote(key) + "\\s*" + figures), false, effect);
        }

        /** A rule that stores the first group of {@code value} as the run's parameter {@code name}. */
        public static Rule parameter(String key, String value, String name) {
            return of(key, value, (draft, found) -> draft.parameters.put(name, found.group(1)));
        }

        /** This rule's line opens the summary, so a second one belongs to another run. */
        public Rule opening() {
            return new Rule(key, pattern, true, effect);
        }

        public static @Nullable Line apply(List<Rule> rules, String text) {
            for (Rule rule : rules) {
                if (text.contains(rule.key)) {
                    Matcher match = rule.pattern.matcher(text);
                    if (match.find()) {
                        return new Line.Fact(rule.opensSummary, draft -> rule.effect.accept(draft, match));
                    }
                }
            }
            return null;
        }
    }
}

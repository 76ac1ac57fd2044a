package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.tables.TableRuns;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The two sides of a comparison, as a user named them. The methods that read them pass warnings and remarks to
 * {@code notes} as they arise, since a later failure often makes sense only with them.
 *
 * @param origin where they came from, for error messages
 */
public record Sides(Arm baseline, Arm candidate, String origin) {
    /** {@code reader} reads one side, given the user's word for it and the name that it will be shown under. */
    public static Sides of(
            String baseline, String candidate, BiFunction<String, String, PastRuns> reader, Consumer<String> notes) {
        if (baseline.equals("-") && candidate.equals("-")) {
            throw Failure.badInput("only one side can come from standard input");
        }
        // Short names read better, where they still tell the sides apart.
        UnaryOperator<String> name = word -> shortName(baseline).equals(shortName(candidate)) ? word : shortName(word);
        Function<String, Arm> side =
                word -> arm(reader.apply(word, name.apply(word)), word, notes).named(name.apply(word));
        return new Sides(side.apply(baseline), side.apply(candidate), baseline + " and " + candidate);
    }

    public static Sides ofTable(String file, InputStream standardInput, TableOptions options, Consumer<String> notes) {
        Input input = new Input(file.equals("-") ? null : Path.of(file), true);
        List<Warning> warnings = new ArrayList<>();
        List<Arm> arms = TableRuns.read(input.name(), input.text(standardInput), options, warnings::add)
                .orElseThrow(() -> Failure.badInput(input.name()
                        + " holds no table; expected a line of column names, and rows of figures under it"));
        warn(warnings, notes);
        return new Sides(arms.get(0), arms.get(1), input.name());
    }

    /** All that was read for a word, as one side. Fails if it holds several variants. */
    public static Arm arm(PastRuns past, String word, Consumer<String> notes) {
        warn(past.warnings(), notes);
        Arm arm = past.requireAll().asArm(word);
        // Files of bare numbers go by their own names, and a folder may hold several.
        Set<String> variants = arm.runs().stream()
                .map(RunResult::variant)
                .filter(variant -> !variant.startsWith(word) || word.length() == variant.length())
                .collect(Collectors.toCollection(TreeSet::new));
        if (variants.size() > 1) {
            throw Failure.badInput(word + " holds several variants (" + Figures.printable(String.join(", ", variants))
                    + "), which are never pooled; name one as EXPERIMENT/VARIANT, or give a table before --baseline");
        }
        if (arm.runs().size() < past.reports().size()) {
            notes.accept(Figures.count(past.reports().size() - arm.runs().size(), "run") + " of " + word
                    + " left out as excluded, re-timed or named twice");
        }
        return arm;
    }

    public Comparison compare(Rules rules) {
        Comparisons.mismatch(baseline, candidate, rules).ifPresent(problem -> {
            throw Failure.badInput(origin + ": " + Figures.printable(problem));
        });
        return Comparisons.compare(baseline, candidate, rules);
    }

    private static void warn(List<Warning> warnings, Consumer<String> notes) {
        warnings.forEach(warning -> notes.accept("warning: " + warning.describe()));
    }

    private static String shortName(String word) {
        return word.equals("-")
                ? "stdin"
                : word.replaceFirst("(?s).*/(?=[^/])", "").replaceFirst("(?<=.)/+$", "");
    }
}

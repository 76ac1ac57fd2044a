package dev.pgtremor.cli;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.tables.TableRuns;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.producers.inputs.Input;
import dev.pgtremor.producers.inputs.PastRuns;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The two sides that a user named.
 *
 * @param origin where they came from, for error messages
 */
record Sides(Arm baseline, Arm candidate, String origin) {
    static Sides ofInputs(
            Home home, Console console, String baseline, String candidate, TableOptions tables, double skipS) {
        return of(console, baseline, candidate, (word, name) -> read(home, console, word, tables, skipS));
    }

    /** Takes a way to read a side, given the user's word for it and its name. */
    static Sides of(Console console, String baseline, String candidate, BiFunction<String, String, PastRuns> reader) {
        if (baseline.equals("-") && candidate.equals("-")) {
            throw Failure.badInput("only one side can come from standard input");
        }
        // Short names read better, where they still tell the sides apart.
        UnaryOperator<String> name = word -> shortName(baseline).equals(shortName(candidate)) ? word : shortName(word);
        Function<String, Arm> side =
                word -> arm(console, reader.apply(word, name.apply(word)), word).named(name.apply(word));
        return new Sides(side.apply(baseline), side.apply(candidate), baseline + " and " + candidate);
    }

    static Sides ofTable(Console console, String file, TableOptions options) {
        Input input = new Input(file.equals("-") ? null : Path.of(file), true);
        List<Warning> warnings = new ArrayList<>();
        List<Arm> arms = TableRuns.read(input.name(), input.text(), options, warnings::add)
                .orElseThrow(() -> Failure.badInput(input.name()
                        + " holds no table; expected a line of column names, and rows of figures under it"));
        console.warn(warnings);
        return new Sides(arms.get(0), arms.get(1), input.name());
    }

    static PastRuns read(Home home, Console console, String word, TableOptions tables, double skipS) {
        PastRuns past = home.pastRuns(Labels.NONE, null, tables, skipS).add(word);
        console.warn(past.warnings());
        return past;
    }

    static Arm arm(Console console, PastRuns past, String word) {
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
            console.note(Figures.count(past.reports().size() - arm.runs().size(), "run") + " of " + word
                    + " left out as excluded, re-timed or named twice");
        }
        return arm;
    }

    Comparison compare(Rules rules) {
        Comparisons.mismatch(baseline, candidate, rules).ifPresent(problem -> {
            throw Failure.badInput(origin + ": " + Figures.printable(problem));
        });
        return Comparisons.compare(baseline, candidate, rules);
    }

    private static String shortName(String word) {
        return word.equals("-")
                ? "stdin"
                : word.replaceFirst("(?s).*/(?=[^/])", "").replaceFirst("(?<=.)/+$", "");
    }
}

package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.output.ScriptLabels;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Section;
import dev.pgtremor.core.tables.SidesInText;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The two sides of a comparison, as a user named them. The methods that read them pass warnings and remarks to
 * {@code notes} as they arise, since a later failure often makes sense only with them.
 *
 * @param origin where they came from, for error messages
 * @param caveats what their choice leaves open
 */
public record Sides(Arm baseline, Arm candidate, String origin, List<Comparison.Caveat> caveats) {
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
        return new Sides(side.apply(baseline), side.apply(candidate), baseline + " and " + candidate, List.of());
    }

    /** Two columns, variants, labels or blocks of one file. {@code reader} gives a reader for the runs of a side with that name. */
    public static Sides inFile(
            String file,
            InputStream standardInput,
            TableOptions options,
            Function<String, PastRuns> reader,
            Consumer<String> notes) {
        Input input = new Input(file.equals("-") ? null : Path.of(file), true);
        List<String> text = input.text(standardInput);
        if (options.table() == null && text.stream().anyMatch(ScriptLabels::isLabelLine)) {
            PastRuns past =
                    reader.apply(file).readingFrom(TableText.streamOf(text)).add("-");
            LabelledSides labelled = new LabelledSides(input.name(), past.counting(), options.sides());
            if (labelled.named()) {
                past.warnings()
                        .forEach(one -> warn(List.of(new Warning(input.name(), one.line(), one.message())), notes));
                return labelled.sides();
            }
        }
        SidesInText sides = new SidesInText(
                ToolOutputFormat.contentsOf(input.name(), text), options, warning -> warn(List.of(warning), notes));
        List<Arm> arms = sides.arms((name, blocks) -> {
            PastRuns past = reader.apply(name)
                    .readingFrom(TableText.streamOf(only(blocks, text)))
                    .add("-");
            past.warnings().forEach(one -> warn(List.of(new Warning(input.name(), one.line(), one.message())), notes));
            return past.requireAll().asArm(name);
        });
        return new Sides(arms.get(0), arms.get(1), input.name(), sides.caveats());
    }

    /** The other lines are left empty, so that these keep their numbers. */
    private static List<String> only(List<Section> blocks, List<String> text) {
        List<String> kept = new ArrayList<>(Collections.nCopies(text.size(), ""));
        for (Section block : blocks) {
            IntStream.range(block.line() - 1, block.lastLine()).forEach(at -> kept.set(at, text.get(at)));
        }
        return kept;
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
            throw Failure.badInput(
                    word + " holds several variants (" + Figures.printable(String.join(", ", variants))
                            + "), which are never pooled; name one as EXPERIMENT/VARIANT, or give a table or a mail before --baseline");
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
        Comparison comparison = Comparisons.compare(baseline, candidate, rules);
        return comparison.withPoints(
                comparison.points(),
                Stream.concat(caveats.stream(), comparison.caveats().stream()).toList());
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

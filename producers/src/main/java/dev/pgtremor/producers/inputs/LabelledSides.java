package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.output.ScriptLabels;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.verdicts.Arm;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Picks the two sides of a comparison from a saved log whose script has labelled its runs.
 *
 * @param source the log's name, for error messages
 * @param names the baseline's and the candidate's: each a variant, a revision, or KEY=VALUE words
 */
record LabelledSides(String source, List<RunResult> runs, List<String> names) {
    /** Whether a side is named by a label. If neither is, they may still name blocks of the file. */
    boolean named() {
        return names.stream().anyMatch(name -> runs.stream().anyMatch(run -> hasLabel(run, name)));
    }

    Sides sides() {
        Arm baseline = arm(names.get(0));
        Arm candidate = arm(names.get(1));
        if (!Collections.disjoint(idsOf(baseline), idsOf(candidate))) {
            throw refusal("some runs have the labels of both sides");
        }
        return new Sides(baseline, candidate, source, List.of());
    }

    private Arm arm(String name) {
        List<RunResult> own = runs.stream().filter(run -> hasLabel(run, name)).toList();
        if (own.isEmpty()) {
            throw refusal("no run is labelled '" + name + "'; it holds " + String.join(", ", variantsOf(runs)));
        }
        Set<String> variants = variantsOf(own);
        if (variants.size() > 1) {
            throw refusal("'" + name + "' holds several variants (" + String.join(", ", variants)
                    + "), which are never pooled; name one, as in \"variant=NAME KEY=VALUE\"");
        }
        return new Arm(name, own);
    }

    private Failure refusal(String reason) {
        return Failure.badInput(Figures.printable(source + ": " + reason));
    }

    private static boolean hasLabel(RunResult run, String name) {
        if (name.equals(run.variant())
                || name.equals(run.revision())
                || name.equals(run.experiment() + "/" + run.variant())) {
            return true;
        }
        Parameters labels = ScriptLabels.asPrinted(run.experiment(), run.variant(), run.revision(), run.parameters());
        return Stream.of(name.strip().split("\\s+"))
                .map(word -> word.split("=", 2))
                .allMatch(pair -> pair.length == 2 && pair[1].equals(labels.get(Parameters.name(pair[0]))));
    }

    private static Set<String> variantsOf(List<RunResult> runs) {
        return runs.stream()
                .map(run -> run.experiment() + "/" + run.variant())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Set<String> idsOf(Arm arm) {
        return arm.runs().stream().map(RunResult::id).collect(Collectors.toSet());
    }
}

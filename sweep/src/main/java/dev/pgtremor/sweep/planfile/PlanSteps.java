package dev.pgtremor.sweep.planfile;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.plan.Hooks;
import dev.pgtremor.sweep.plan.Step;
import dev.pgtremor.sweep.yaml.RawValue;
import dev.pgtremor.sweep.yaml.Section;
import dev.pgtremor.sweep.yaml.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The hooks of a plan. */
final class PlanSteps {
    static final List<String> KEYS =
            List.of("setup", "before_variant", "before_point", "before_run", "during_run", "after_run");

    private static final List<String> BUILT_IN =
            Stream.of(Step.BuiltIn.values()).map(Step::text).toList();

    private PlanSteps() {}

    /** The plan's steps come first, and then the variant's. */
    static Hooks read(Section top, Section variant) {
        List<List<Step>> hooks = KEYS.stream()
                .map(key -> Stream.of(top, variant)
                        .flatMap(section ->
                                section.items(key, List.of("run", "sql"), PlanSteps::plain, PlanSteps::tagged).stream())
                        .toList())
                .toList();
        if (!hooks.get(4).stream().allMatch(Step.Shell.class::isInstance)) {
            throw Failure.badInput((variant.has("during_run") ? variant : top).placeOf("during_run")
                    + ": during_run takes only commands, which run side by side; psql -c sends SQL");
        }
        return new Hooks(hooks.get(0), hooks.get(1), hooks.get(2), hooks.get(3), hooks.get(4), hooks.get(5));
    }

    /** A built-in step's name, or else a command. */
    private static Step plain(RawValue value) {
        String text = value.text().strip();
        if (!text.matches("[A-Za-z_ -]*")) {
            return new Step.Shell(value.text());
        }
        String name = Parameters.name(text);
        if (BUILT_IN.contains(name)) {
            return Step.BuiltIn.valueOf(name.toUpperCase(Locale.ROOT));
        }
        boolean doubtful = !text.contains(" ") || Spelling.meant(name, BUILT_IN).isPresent();
        if (doubtful && Programs.onPath(text.split(" ", -1)[0]).isEmpty()) {
            throw Failure.badInput(
                    value.origin() + ": '" + text + "' is no built-in step and no program; did you mean '"
                            + Spelling.nearest(name, BUILT_IN) + "'? Else write it as 'run: ...' or 'sql: ...'");
        }
        return new Step.Shell(text);
    }

    private static Step tagged(Section step) {
        if (step.value("run").isPresent() == step.value("sql").isPresent()) {
            throw Failure.badInput(step.place() + ": a step is either 'run: COMMAND' or 'sql: STATEMENT'");
        }
        return step.value("run")
                .<Step>map(command -> new Step.Shell(command.text()))
                .orElseGet(() -> new Step.Sql(step.value("sql").orElseThrow().text()));
    }
}

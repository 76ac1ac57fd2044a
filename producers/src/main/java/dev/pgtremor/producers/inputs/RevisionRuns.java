package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Relabelling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the runs of a history, in their order. Archived runs stand in the order of their start, and those of logs and
 * tables in the order in which they were given, since old builds are often measured long after new ones.
 */
public final class RevisionRuns {
    /** Inputs that were named together, and the revision of their runs that have none. */
    public record Inputs(List<String> words, @Nullable String revision) {}

    private RevisionRuns() {}

    /** Runs that are given a revision join the variant of the others, if those have only one. */
    public static List<RunResult> read(List<Inputs> all, Supplier<PastRuns> reader, Consumer<List<Warning>> warnings) {
        List<RunResult> runs = new ArrayList<>();
        List<RunResult> archived = new ArrayList<>();
        List<Integer> unlabelled = new ArrayList<>();
        Set<String> archivedIds = new HashSet<>();
        Set<List<String>> variants = new HashSet<>();
        int archivePlace = 0;
        for (Inputs inputs : all) {
            PastRuns past = reader.get().addAll(inputs.words());
            warnings.accept(past.warnings());
            for (RunResult run : past.requireAll().counting()) {
                if (run.revision() == null && inputs.revision() != null) {
                    unlabelled.add(runs.size());
                    runs.add(Relabelling.of(run, run.experiment(), run.variant(), inputs.revision()));
                    continue;
                }
                if (run.revision() != null) {
                    variants.add(List.of(run.experiment(), run.variant()));
                }
                if (run.startMs() == 0) {
                    runs.add(run);
                } else if (archivedIds.add(run.id())) {
                    archivePlace = archived.isEmpty() ? runs.size() : archivePlace;
                    archived.add(run);
                }
            }
        }
        List<String> home = variants.size() == 1 ? variants.iterator().next() : List.of(Labels.DEFAULT, Labels.DEFAULT);
        for (int place : unlabelled) {
            RunResult run = runs.get(place);
            // Bare numbers go by the name of their file, which is no variant.
            if (run.variant().equals(Labels.DEFAULT) || run.id().startsWith(run.variant() + "#")) {
                runs.set(place, Relabelling.of(run, home.get(0), home.get(1), run.revision()));
            }
        }
        archived.sort(Experiment.BY_START);
        runs.addAll(archivePlace, archived);
        return runs;
    }
}

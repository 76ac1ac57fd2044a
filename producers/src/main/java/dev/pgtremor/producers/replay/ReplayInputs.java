package dev.pgtremor.producers.replay;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.inputs.Batch;
import dev.pgtremor.producers.inputs.ImportOptions;
import dev.pgtremor.producers.inputs.Input;
import dev.pgtremor.producers.inputs.InputResolver;
import dev.pgtremor.producers.inputs.TableText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Imports what the user named. One input that cannot be read does not keep the others from being imported. */
public final class ReplayInputs {
    private final ArchiveStore store;
    private final ImportOptions options;
    private final TableOptions tables;
    private final Consumer<Warning> warnings;
    private final Importer importer;
    private final List<String> problems = new ArrayList<>();

    public ReplayInputs(ArchiveStore store, ImportOptions options, TableOptions tables, Consumer<Warning> warnings) {
        this.store = store;
        this.options = options;
        this.tables = tables;
        this.warnings = warnings;
        importer = new Importer(store, warnings);
    }

    /** Tells of each run as soon as it is imported. */
    public ReplayInputs telling(Consumer<Importer.Imported> listener) {
        importer.telling(listener);
        return this;
    }

    public void add(String word) {
        addAll(List.of(word));
    }

    /** Imports what several words stand for, so that the files of one run come together. */
    public void addAll(List<String> words) {
        List<Input> all = new ArrayList<>();
        for (String word : words) {
            try {
                all.addAll(new InputResolver(store).resolve(word));
            } catch (Failure e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
        Batch batch = new Batch(all);
        batch.inputs().forEach(input -> add(batch, input));
    }

    public List<Importer.Imported> runs() {
        return importer.imported();
    }

    /** Why inputs that the user named were not read. */
    public List<String> problems() {
        return List.copyOf(problems);
    }

    private void add(Batch batch, Input input) {
        TableText text = new TableText(input.name());
        // A millisecond apart, so that the runs keep the order of the input: the first is the baseline.
        long startMs = options.startMs() + runs().size();
        try {
            if (!batch.read(
                    input,
                    new ImportOptions(options.labels(), options.pauseFloorMs(), startMs),
                    importer,
                    text::add,
                    warnings)) {
                List<RunResult> rows = input.figures(text.lines(), tables, warnings);
                IntStream.range(0, rows.size())
                        .forEach(i -> importer.addRow(rows.get(i), labelsOf(rows.get(i), input), i, startMs + i));
            }
        } catch (Failure e) {
            importer.abandon();
            if (input.named()) {
                problems.add(String.valueOf(e.getMessage()));
            } else {
                warnings.accept(new Warning(input.name(), null, "passed over: " + e.getMessage()));
            }
        }
    }

    /** A table names its own variants. Bare numbers go by --variant, else by their file's name. */
    private Labels labelsOf(RunResult row, Input input) {
        Labels given = options.labels();
        boolean bare = row.variant().equals(input.name());
        String variant = !bare
                ? row.variant()
                : given.variant().equals(Labels.DEFAULT) ? input.name().replaceFirst("(?s).*/", "") : given.variant();
        return new Labels(
                given.experiment(),
                variant,
                given.revision(),
                given.asBaseline() && (bare || variant.equals(given.variant())),
                given.params());
    }
}

package dev.pgtremor.producers.replay;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.inputs.ImportListener;
import dev.pgtremor.producers.inputs.ImportLoop;
import dev.pgtremor.producers.inputs.ImportOptions;
import dev.pgtremor.producers.inputs.Input;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Imports what the user named. One input that cannot be read does not keep the others from being imported. */
public final class ReplayInputs {
    private final ArchiveStore store;
    private final ImportOptions options;
    private final TableOptions tables;
    private final Consumer<Warning> warnings;
    private final Importer importer;
    private final List<String> problems = new ArrayList<>();
    private InputStream standardInput = System.in;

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

    /** Sets what the word "-" reads, in place of the process's own standard input. */
    public ReplayInputs readingFrom(InputStream in) {
        standardInput = in;
        return this;
    }

    public void add(String word) {
        addAll(List.of(word));
    }

    /** Imports what several words stand for, so that the files of one run come together. */
    public void addAll(List<String> words) {
        new ImportLoop(store, tables, standardInput, new Archiving()).readWords(words);
        importer.abandon();
    }

    public List<Importer.Imported> runs() {
        return importer.imported();
    }

    /** Why inputs that the user named were not read. */
    public List<String> problems() {
        return List.copyOf(problems);
    }

    private final class Archiving implements ImportListener {
        /** Runs start a millisecond apart, so that they keep the order of the input: the first is the baseline. */
        @Override
        public ImportOptions options() {
            return new ImportOptions(options.labels(), options.pauseFloorMs(), options.startMs() + runs().size());
        }

        @Override
        public RunVisitor visitor(Input input) {
            return importer.from(input.file());
        }

        @Override
        public void rows(Input input, List<RunResult> rows) {
            long startMs = options().startMs();
            for (int i = 0; i < rows.size(); i++) {
                importer.from(input.file()).addRow(rows.get(i), labelsOf(rows.get(i), input), i, startMs + i);
            }
        }

        @Override
        public void warn(Warning warning) {
            warnings.accept(warning);
        }

        @Override
        public void fail(Failure failure) {
            problems.add(String.valueOf(failure.getMessage()));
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

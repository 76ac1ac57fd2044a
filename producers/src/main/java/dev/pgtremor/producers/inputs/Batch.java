package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.formats.InputFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** @deprecated Use {@link ImportLoop}. */
@Deprecated
public final class Batch {
    private final FileGroups groups;

    public Batch(List<Input> all) {
        List<InputFormat> formats = InputFormats.ALL.stream()
                .filter(format -> !(format instanceof TableFormat))
                .toList();
        groups = new FileGroups(all, Set.of(), formats, TableOptions.USUAL, System.in, warning -> {});
    }

    /** Those to {@link #read}, with a set of logs as its first file. */
    public List<Input> inputs() {
        return groups.inputs();
    }

    /** Hands on the runs of one input, and returns whether there were any. {@code text} gets each line of a text file. */
    public boolean read(
            Input input, ImportOptions options, RunVisitor visitor, Consumer<String> text, Consumer<Warning> warnings) {
        return groups.read(input, new ImportListener() {
            @Override
            public ImportOptions options() {
                return options;
            }

            @Override
            public RunVisitor visitor(Input from) {
                return visitor;
            }

            @Override
            public void rows(Input from, List<RunResult> rows) {}

            @Override
            public boolean line(String line) {
                text.accept(line);
                return false;
            }

            @Override
            public void warn(Warning warning) {
                warnings.accept(warning);
            }

            @Override
            public void fail(Failure failure) {
                throw failure;
            }
        });
    }
}

package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Contents;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A table of results, or bare numbers. It is tried last, so it also says what is wrong with a file that is neither. */
final class TableFormat implements InputFormat {
    @Override
    public boolean recognises(String head) {
        return true;
    }

    @Override
    public boolean read(List<SavedFile> files, ImportTarget target) throws IOException {
        SavedFile file = files.get(0);
        List<String> text = TableText.linesOf(file);
        TableOptions options = target.tableOptions();
        // Any other file comes here only if it holds no run of a tool.
        Contents contents = file.named() && options.table() != null
                ? ToolOutputFormat.contentsOf(file.name(), text)
                : Contents.of(file.name(), text, List.of());
        target.rows(runs(file, contents, options, target::warn));
        if (file.named()) {
            target.contents(() -> contents);
        }
        return true;
    }

    static List<RunResult> runs(SavedFile file, Contents contents, TableOptions options, Consumer<Warning> warnings) {
        // A folder of logs often holds a sheet of their results too, which would count each run twice.
        return (file.named() ? Optional.of(contents.runs(options, warnings)) : contents.loneSeries(options))
                .filter(found -> !found.isEmpty())
                .orElseThrow(
                        () -> Failure.badInput(
                                file.name()
                                        + " holds no benchmark run; expected progress lines or a summary of pgbench or sysbench, a log of pgbench -l, an archive, a table, or bare numbers"));
    }
}

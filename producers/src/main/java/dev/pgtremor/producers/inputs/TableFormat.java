package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.BareNumbers;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.tables.TableRuns;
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
        target.rows(runs(file, TableText.linesOf(file), target.tableOptions(), target::warn));
        return true;
    }

    static List<RunResult> runs(SavedFile file, List<String> text, TableOptions options, Consumer<Warning> warnings) {
        // A folder of logs often holds a sheet of their results too, which would count each run twice.
        return BareNumbers.read(file.name(), text, options)
                .or(() -> file.named()
                        ? TableRuns.read(file.name(), text, options, warnings)
                                .map(arms -> arms.stream()
                                        .flatMap(arm -> arm.runs().stream())
                                        .toList())
                        : Optional.empty())
                .filter(found -> !found.isEmpty())
                .orElseThrow(
                        () -> Failure.badInput(
                                file.name()
                                        + " holds no benchmark run; expected progress lines or a summary of pgbench or sysbench, a log of pgbench -l, an archive, a table, or bare numbers"));
    }
}

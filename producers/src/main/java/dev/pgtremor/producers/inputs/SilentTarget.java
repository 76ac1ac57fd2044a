package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.formats.ImportTarget;
import java.util.List;

/** A target for a look at a file that is read again later, and so has no need to warn. */
abstract class SilentTarget implements ImportTarget {
    @Override
    public RunVisitor events() {
        return RunVisitor.ofEach(event -> {});
    }

    @Override
    public void rows(List<RunResult> rows) {}

    @Override
    public TableOptions tableOptions() {
        return TableOptions.USUAL;
    }

    @Override
    public boolean line(String text) {
        return false;
    }

    @Override
    public void doubt(Warning warning) {}

    @Override
    public void warn(Warning warning) {}
}

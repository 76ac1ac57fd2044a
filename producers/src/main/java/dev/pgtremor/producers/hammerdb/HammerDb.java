package dev.pgtremor.producers.hammerdb;

import dev.pgtremor.core.output.Dialect;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.tools.BenchmarkTool;
import java.util.List;
import java.util.Optional;

/** HammerDB's TPROC-C workload. Its settings are in a Tcl script, so its command line tells nothing. */
public final class HammerDb implements BenchmarkTool {
    static final String NAME = "hammerdb";

    /** The parameter that keeps runs apart whose tps is not the console's NOPM, and so cannot be compared with it. */
    static final String MEASURE = "measure";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Optional<Dialect> dialect() {
        return Optional.of(new HammerDbDialect());
    }

    @Override
    public List<InputFormat> logFormats() {
        return List.of(new CounterLogFormat());
    }
}

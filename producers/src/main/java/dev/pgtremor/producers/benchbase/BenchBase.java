package dev.pgtremor.producers.benchbase;

import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.tools.BenchmarkTool;
import java.util.List;

/** BenchBase. It writes its results to files when a run is over, and those are what pgtremor reads. */
public final class BenchBase implements BenchmarkTool {
    static final String NAME = "benchbase";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<InputFormat> logFormats() {
        return List.of(new ResultFilesFormat());
    }
}

package dev.pgtremor.cli.analysis;

import dev.pgtremor.cli.command.FilterOptions;
import dev.pgtremor.producers.inputs.RunFilter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The filters of runs and of runs delete. */
final class RunsFilterOptions {
    @Option(names = "--experiment", paramLabel = "NAME", description = "Only runs of this experiment.")
    private @Nullable String experiment;

    @Option(names = "--variant", paramLabel = "NAME", description = "Only runs of this variant.")
    private @Nullable String variant;

    @Mixin
    private FilterOptions others;

    RunFilter filter() {
        return others.filter(experiment, variant);
    }
}

package dev.pgtremor.cli;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.producers.inputs.PastRuns;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "runs", description = "Lists the archived runs, oldest first.")
final class RunsCommand implements Callable<Integer> {
    @Mixin
    private Print print;

    @Override
    public Integer call() {
        Home home = Home.load();
        PastRuns past = home.pastRuns(Labels.NONE, null).addArchive();
        Print.warnings(past.warnings());
        if (past.reports().isEmpty()) {
            Print.note("no runs in " + home.archives().folder() + " yet; 'pgtremor run -- pgbench ...' records one");
        }
        print.result(
                RunsDocument.of(past.reports(), past.warnings()),
                () -> past.reports().isEmpty() ? "" : RunText.table(past.reports()));
        return ExitStatus.DONE;
    }
}

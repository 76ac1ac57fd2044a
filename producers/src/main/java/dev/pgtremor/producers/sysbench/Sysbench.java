package dev.pgtremor.producers.sysbench;

import dev.pgtremor.core.output.Dialect;
import dev.pgtremor.core.output.SysbenchDialect;
import dev.pgtremor.producers.tools.BenchmarkTool;
import dev.pgtremor.producers.tools.SweepArguments;
import java.util.List;
import java.util.Optional;

/** sysbench 0.5 and 1.x. */
public final class Sysbench implements BenchmarkTool {
    @Override
    public String name() {
        return "sysbench";
    }

    @Override
    public Optional<SysbenchCommand> commandIn(List<String> words) {
        return SysbenchCommand.in(words);
    }

    @Override
    public Optional<Dialect> dialect() {
        return Optional.of(new SysbenchDialect());
    }

    @Override
    public Optional<SweepArguments> sweepArguments(List<String> words) {
        return Optional.of(new SysbenchArguments(words));
    }
}

package dev.pgtremor.producers.pgbench;

import dev.pgtremor.core.output.Dialect;
import dev.pgtremor.core.output.PgbenchDialect;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.tools.BenchmarkTool;
import dev.pgtremor.producers.tools.SweepArguments;
import java.util.List;
import java.util.Optional;

/** pgbench 9.4 to 18, and its fork ysql_bench. */
public final class Pgbench implements BenchmarkTool {
    @Override
    public String name() {
        return "pgbench";
    }

    @Override
    public Optional<PgbenchCommand> commandIn(List<String> words) {
        return PgbenchCommand.in(words);
    }

    @Override
    public Optional<Dialect> dialect() {
        return Optional.of(new PgbenchDialect());
    }

    @Override
    public List<InputFormat> logFormats() {
        return List.of(new TransactionLogFormat());
    }

    @Override
    public Optional<SweepArguments> sweepArguments(List<String> words) {
        return Optional.of(new PgbenchArguments(words));
    }
}

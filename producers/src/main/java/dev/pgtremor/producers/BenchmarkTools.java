package dev.pgtremor.producers;

import dev.pgtremor.core.output.Dialect;
import dev.pgtremor.producers.benchbase.BenchBase;
import dev.pgtremor.producers.hammerdb.HammerDb;
import dev.pgtremor.producers.pgbench.Pgbench;
import dev.pgtremor.producers.sysbench.Sysbench;
import dev.pgtremor.producers.tools.BenchmarkTool;
import java.util.List;
import java.util.Optional;

/** The benchmark tools that pgtremor knows. A new one needs its own package and an entry in {@link #ALL}. */
public final class BenchmarkTools {
    public static final List<BenchmarkTool> ALL =
            List.of(new Pgbench(), new Sysbench(), new HammerDb(), new BenchBase());

    private BenchmarkTools() {}

    public static Optional<BenchmarkTool> named(String name) {
        return ALL.stream().filter(tool -> tool.name().equals(name)).findFirst();
    }

    public static List<Dialect> dialects() {
        return ALL.stream().flatMap(tool -> tool.dialect().stream()).toList();
    }
}

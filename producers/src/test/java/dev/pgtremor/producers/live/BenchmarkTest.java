package dev.pgtremor.producers.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.producers.pgbench.Pgbench;
import dev.pgtremor.producers.tools.BenchmarkTool;
import dev.pgtremor.producers.tools.ToolCommand;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BenchmarkTest {
    @Test
    void aToolThatCannotReadTheCommandLineIsReportedAndTheCommandStillRuns() {
        BenchmarkTool broken = new BenchmarkTool() {
            @Override
            public String name() {
                return "broken";
            }

            @Override
            public Optional<ToolCommand> commandIn(List<String> words) {
                throw new IllegalStateException("a bug");
            }
        };
        List<String> notes = new ArrayList<>();
        Benchmark benchmark = new Benchmark(
                List.of("env", "true", "pgbench", "-S"),
                System.getenv(),
                InputStream.nullInputStream(),
                List.of(broken, new Pgbench()));

        assertThat(benchmark.tool().map(ToolCommand::tool)).contains("pgbench");
        assertThat(benchmark
                        .watch(Terminal.notesOnly(notes::add), new OutputBudget(), null)
                        .blockLast())
                .isEqualTo(new Signal.Ended(new RunEnd(0, false)));
        assertThat(notes).containsExactly("the reader of broken's command line failed: a bug");
    }
}

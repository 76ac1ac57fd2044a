package dev.pgtremor.sweep.running;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.planfile.PlanReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SysbenchPlanTest {
    @TempDir
    Path folder;

    @Test
    void theGridBecomesSysbenchsOptions() throws IOException {
        Plan plan = read(
                "sysbench: ['--range-size=:rows']\nmetric: p99\ngrid: {script: oltp_read_only, clients: 4, scale: 2, rate: 50, rows: 10, other: x}");
        VariantCommands commands = new VariantCommands(plan, plan.variants().get(0), List.of("sysbench"));
        Point point = plan.points().get(0);
        String workload =
                "sysbench --range-size=10 --threads=4 --rate=50 --table-size=200000 oltp_read_only --db-driver=pgsql --pgsql-host= --pgsql-port= --pgsql-user= --pgsql-db= ";

        assertThat(String.join(" ", commands.measuredRun(point, folder)))
                .isEqualTo(workload + "--time=5 --percentile=99 run");
        assertThat(commands.init(point))
                .extracting(words -> String.join(" ", words))
                .containsExactly(workload + "cleanup", workload + "prepare");
        assertThat(commands.labels(point).params()).hasToString("other=x rows=10 scale=2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sysbench: [t]; design: paired              | cannot be paired: sysbench does not log each transaction
            sysbench: [t]; pgbench: [-S]               | either pgbench or sysbench
            sysbench: [--tables=2]                     | sysbench needs a test
            sysbench: [t, run]                         | leave out run, for 'duration'
            sysbench: [t, --time=5]                    | leave out --time=5
            sysbench: [t, --pgsql-host=db]             | 'db' says where to connect
            sysbench: [t, --db-driver=mysql]           | 'db' says where to connect
            sysbench: [t]; grid: {threads: 2}          | call this dimension 'clients'
            sysbench: [t]; client: pgbench             | client is a sysbench on this machine
            sysbench: [t, '--tables=:n']; grid: {n: 2} | needs new tables at each point
            """)
    void aMistakeIsNamed(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace("; ", "\n")))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    private Plan read(String lines) throws IOException {
        return PlanReader.read(
                Files.writeString(
                        folder.resolve("plan.yaml"), "experiment: e\nduration: 5s\nvariants: {a: {}, b: {}}\n" + lines),
                PlanReader.Overrides.NONE,
                Map.of());
    }
}

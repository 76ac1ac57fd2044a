package dev.pgtremor.producers.pgbench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PgbenchCommandTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "pgbench -S -T 5 db | pgbench -P 1 -S -T 5 db",
                "/opt/pg/bin/pgbench | /opt/pg/bin/pgbench -P 1",
                "numactl -l pgbench db | numactl -l pgbench -P 1 db",
                "perf record -o pgbench -- pgbench -c8 | perf record -o pgbench -- pgbench -P 1 -c8",
                "sudo -u pgbench pgbench pgbench | sudo -u pgbench pgbench -P 1 pgbench",
                "ssh pgbench pgbench -T 5 | ssh pgbench pgbench -P 1 -T 5",
                "./mine.sh pgbench -T 5 | ./mine.sh pgbench -P 1 -T 5",
                "pgbench -f -P -Dscale=i | pgbench -P 1 -f -P -Dscale=i",
                "pgbench --progress-timestamp | pgbench -P 1 --progress-timestamp"
            })
    void progressIsAskedForRightAfterPgbench(String given, String run) {
        assertThat(String.join(" ", command(given).words())).isEqualTo(run);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pgbench -P 5",
                "pgbench -nSP5",
                "pgbench db --progress=5",
                "pgbench --progress 5",
                "pgbench -i -s 10",
                "pgbench -qis10",
                "pgbench --initialize",
                "pgbench --initi",
                "pgbench --version",
                "pgbench -b list"
            })
    void progressIsNotAskedForTwiceOrOfWhatIsNoBenchmark(String given) {
        assertThat(String.join(" ", command(given).words())).isEqualTo(given);
    }

    @ParameterizedTest
    @ValueSource(strings = {"createdb pgbench", "psql -d pgbench -c x", "sysbench oltp_read_only run"})
    void aDatabaseCalledPgbenchIsNotTheProgram(String given) {
        assertThat(PgbenchCommand.in(List.of(given.split(" ")))).isEmpty();
    }

    @Test
    void theConnectionIsReadFromArgumentsAndFromEnv() {
        PgbenchCommand command = command("env PGPORT=6000 pgbench -d -hdb --username me shop");

        assertThat(command.connectionKeywords()).isEqualTo(Map.of("host", "db", "user", "me", "dbname", "shop"));
        assertThat(command.environment(Map.of("PGPORT", "1"))).containsEntry("PGPORT", "6000");
        assertThat(command("pgbench -d shop").connectionKeywords()).isEqualTo(Map.of("dbname", "shop"));
    }

    @Test
    void aScriptGoesByItsContent(@TempDir Path folder) throws IOException {
        List<String> scripts = new ArrayList<>();
        for (String content : List.of("select 1", "select 1", "select 2")) {
            scripts.add(command("pgbench -b se@9 -f "
                            + Files.writeString(folder.resolve(scripts.size() + ".sql"), content) + "@1")
                    .parameters()
                    .get("script"));
        }

        assertThat(scripts.get(0))
                .matches("select-only@9\\+sha256:\\w+@1")
                .isEqualTo(scripts.get(1))
                .isNotEqualTo(scripts.get(2));
    }

    private static PgbenchCommand command(String words) {
        return PgbenchCommand.in(List.of(words.split(" "))).orElseThrow();
    }
}

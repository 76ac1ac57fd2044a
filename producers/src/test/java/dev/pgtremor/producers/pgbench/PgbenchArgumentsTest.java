package dev.pgtremor.producers.pgbench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.producers.tools.SweepArguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PgbenchArgumentsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"-f %s", "-f%s", "-nf %s", "-nf%s", "--file %s", "--file=%s", "--file=%s@3", "-f %s@3"})
    void aScriptIsFoundBesideThePlanInEverySpelling(String spelling) throws IOException {
        Path script = Files.writeString(folder.resolve("a.sql"), "select 1");

        SweepArguments arguments =
                of(spelling.formatted("a.sql") + " -j 1").at(Parameters.of(Map.of("scale", "7")), folder);

        assertThat(arguments.scriptFiles()).containsExactly(script);
        assertThat(String.join(" ", arguments.run(Duration.ofSeconds(5), Parameters.NONE, null)))
                .isEqualTo(spelling.formatted(script) + " -j 1 -s 7 -T 5");
    }

    @Test
    void aPointBecomesOptionsAndABuiltInScriptIsNotToldTheScale() {
        Parameters point = Parameters.of(Map.of("clients", "8", "threads", "3", "scale", "7", "script", "select-only"));

        SweepArguments arguments = of("-n").at(point, folder);

        assertThat(arguments.clients()).isEqualTo(8);
        assertThat(String.join(" ", arguments.run(Duration.ofSeconds(5), Parameters.of(Map.of("rows", "2")), folder)))
                .isEqualTo("-n -c 8 -b select-only -j 3 -D rows=2 -T 5 -l --log-prefix=" + folder + "/transactions");
    }

    @Test
    void whatAPlanHasAKeyForIsFoundInClustersAndAbbreviationsButNotInValues() {
        assertThat(of("-lSc8 --trans=9 --log-prefix -j").planKeys())
                .isEqualTo(Map.of("script", "-lSc8", "clients", "-lSc8", "duration", "--trans=9"));
    }

    private static SweepArguments of(String words) {
        return new PgbenchArguments(List.of(words.split(" ")));
    }
}

package dev.pgtremor.producers.profiling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.profiles.Stacks;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The recordings are the same 300 samples of Debian's stripped PostgreSQL 15, as perf 6.1 prints them without and with stacks. */
class PerfScriptTest {
    @Test
    void timeWithoutASymbolIsBookedToItsFile() throws IOException {
        String text = recording("flat");
        long nameless = text.lines()
                .filter(line -> line.endsWith("[unknown] (/usr/lib/postgresql/15/bin/postgres)"))
                .count();

        List<String> stacks = read(text);

        assertThat(stacks).hasSize(300).startsWith("[postgres];transformTargetEntry", "[postgres]");
        assertThat(stacks).filteredOn("[postgres]"::equals).hasSize((int) nameless);
        assertThat(stacks).anyMatch(stack -> stack.matches("\\[kernel];\\w+_\\[k]"));
    }

    @Test
    void aStackRunsFromTheOutermostFrameToTheFunctionOfTheFlatSample() throws IOException {
        List<String> stacks = read(recording("stacks"));

        assertThat(stacks.get(0))
                .startsWith("__libc_start_call_main;main;PostmasterMain;[postgres];PostgresMain;")
                .endsWith(";transformStmt;transformTargetList;transformTargetEntry");
        assertThat(stacks).noneMatch(stack -> stack.contains("[postgres];[postgres]"));
        assertThat(stacks.stream().map(Stacks::leaf).toList())
                .isEqualTo(read(recording("flat")).stream().map(Stacks::leaf).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ExecScan.isra.0.cold (/pg/postgres)                  | [postgres];ExecScan
            memcpy@@GLIBC_2.14 (/lib/libc.so.6)                  | [libc.so.6];memcpy
            memcpy@plt (/pg/postgres)                            | [postgres]
            _init (/pg/postgres)                                 | [postgres]
            [unknown] (/pg (old)/postgres (deleted))             | [postgres]
            [unknown] (/tmp/perf-77.map)                         | [jit]
            [unknown] ([vdso])                                   | [vdso]
            llvm::f(int, void (*)(a;b)) const (/lib/libLLVM.so)  | [libLLVM.so];llvm::f(int, void (*)(a:b)) const
            """)
    void aSymbolBecomesOneFrame(String printed, String stack) {
        assertThat(read("  77  1.000001:      55d0c0a0 " + printed)).containsExactly(stack);
    }

    @Test
    void damagedLinesNeverStopTheReading() throws IOException {
        Random random = new Random(1);
        List<String> lines = (recording("flat") + recording("stacks")).lines().toList();
        StringBuilder damaged = new StringBuilder();
        for (String line : lines) {
            int cut = random.nextInt(line.length() + 1);
            damaged.append(line, 0, cut).append("()\t\033;\n ".charAt(random.nextInt(7)));
            damaged.append(line, Math.min(line.length(), cut + random.nextInt(40)), line.length())
                    .append('\n');
        }

        assertThat(read(damaged + "\n  77  1.000001:      55d0c0a0 last (/pg/postgres)"))
                .noneMatch(stack -> stack.contains("\033"))
                .endsWith("[postgres];last");
    }

    private static List<String> read(String text) {
        List<String> stacks = new ArrayList<>();
        PerfScript script = new PerfScript((pid, nanos, frames) -> stacks.add(frames), (child, parent) -> {});
        text.lines().forEach(script::line);
        return stacks;
    }

    private static String recording(String name) throws IOException {
        try (InputStream in =
                new GZIPInputStream(PerfScriptTest.class.getResourceAsStream("/perf/" + name + ".txt.gz"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}

package dev.pgtremor.producers.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.inputs.ImportOptions;
import dev.pgtremor.producers.inputs.PastRuns;
import dev.pgtremor.producers.spool.KilledRuns;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a real JVM that records a script. The script waits for a file, so that each step happens at a known line,
 * and it leaves a process behind that holds its output open.
 */
class KilledRunTest {
    private static final String SCRIPT = """
            progress() { echo "progress: $1.0 s, 1234.0 tps, lat 1.000 ms stddev 0.500"; }
            summary() { printf 'transaction type: x\\ntps = %s (without initial connection time)\\n' "$1"; }
            progress 1; summary 10
            echo 'pgtremor: variant=killed idle=5'; echo 'pgbench (17.2)'; progress 1; progress 2
            while [ -d "$0" ] && [ ! -e "$0/go" ]; do sleep 0.05; done
            progress 3; echo aside >&2; echo "my key is $API_KEY, password 'swordfish'"; progress 4; summary 20
            echo 'pgtremor: variant=later'; echo 'pgbench (17.2)'; progress 1; summary 30
            (while [ -d "$0" ]; do sleep 0.2; done) &
            """;

    @TempDir
    Path home;

    /** The process to kill. */
    static final class Recording {
        public static void main(String[] args) {
            Map<String, String> environment = new HashMap<>(System.getenv());
            environment.putAll(Map.of("API_KEY", "hunter2", "PGPASSWORD", "1234"));
            new Recorder(
                            new ArchiveStore(Path.of(args[0])),
                            Optional::empty,
                            new Terminal(System.out, System.err),
                            Clock.systemUTC())
                    .outlivedByItsBenchmark()
                    .record(
                            new Benchmark(List.of("sh", "-c", "eval \"$SCRIPT\"", args[0]), environment),
                            new RunOptions(Labels.NONE, null, null, 75),
                            new Recorder.Observer() {});
        }
    }

    @Test
    void theBenchmarkGoesOnAndTheNextCommandCompletesItsArchives() throws Exception {
        ArchiveStore store = new ArchiveStore(home);
        Path output = home.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Recording.class.getName(),
                home.toString());
        builder.environment().put("SCRIPT", SCRIPT);
        Process run = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> Files.readString(output).contains("progress: 2.0")
                        && runs(store).stream().anyMatch(result -> result.intervals() == 2));
        run.destroyForcibly().waitFor();

        List<String> notes = new ArrayList<>();
        new Recorder(store, Optional::empty, Terminal.notesOnly(notes::add), Clock.systemUTC())
                .record(
                        new Benchmark(List.of("true"), System.getenv()),
                        new RunOptions(Labels.NONE, null, null, 75),
                        new Recorder.Observer() {});
        assertThat(notes)
                .anyMatch(note -> note.matches("WARNING: the benchmark of run .* is still going as process \\d+,.*"));
        assertThat(runs(store)).extracting(RunResult::status).contains(RunStatus.RUNNING);

        Files.createFile(home.resolve("go"));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> KilledRuns.stillGoing(store).isEmpty());
        assertThat(Files.readString(output))
                .containsOnlyOnce("progress: 2.0")
                .containsOnlyOnce("progress: 3.0")
                .contains("my key is hunter2", "aside", "tps = 30");
        Path spool = files(store.writers()).stream()
                .filter(file -> file.toString().endsWith(".spool"))
                .findFirst()
                .orElseThrow();
        assertThat(Files.readString(spool))
                .contains("my key is ***, password ***")
                .doesNotContain("hunter2", "swordfish");
        assertThat(Files.getPosixFilePermissions(spool)).isEqualTo(PosixFilePermissions.fromString("rw-------"));

        KilledRuns.complete(store, notes::add);
        assertThat(runs(store))
                .filteredOn(result -> result.tool() != null)
                .extracting(RunResult::tps, RunResult::intervals, RunResult::toolVersion, RunResult::status)
                .containsExactlyInAnyOrder(
                        tuple(10.0, 1L, null, RunStatus.COMPLETE),
                        tuple(20.0, 4L, "17.2", RunStatus.COMPLETE),
                        tuple(30.0, 1L, "17.2", RunStatus.COMPLETE));
        assertThat(spool).doesNotExist();
        assertThat(store.abandoned()).isEmpty();
        assertThat(runs(store))
                .filteredOn(result -> result.tps() != null)
                .extracting(
                        RunResult::tps,
                        RunResult::variant,
                        result -> result.parameters().get("idle"))
                .containsExactlyInAnyOrder(
                        tuple(10.0, "default", null), tuple(20.0, "killed", "5"), tuple(30.0, "later", "5"));
    }

    @Test
    void anUndisturbedRunLeavesNothingBehindAndKeepsItsExitStatus() throws IOException {
        ArchiveStore store = new ArchiveStore(home);
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        Recorder.Outcome outcome = new Recorder(
                        store, Optional::empty, new Terminal(out, OutputStream.nullOutputStream()), Clock.systemUTC())
                .outlivedByItsBenchmark()
                .record(
                        new Benchmark(List.of("sh", "-c", "echo hello; exit 7"), System.getenv()),
                        new RunOptions(Labels.NONE, null, null, 75),
                        new Recorder.Observer() {});

        assertThat(out.toString(UTF_8)).isEqualTo("hello\n");
        assertThat(outcome.end()).isEqualTo(new RunEnd(7, false));
        assertThat(files(store.writers())).noneMatch(file -> file.toString().matches(".*\\.(spool|handover)"));
        assertThat(ProcessHandle.current().children())
                .noneMatch(child -> child.info().commandLine().orElse("").contains(home.toString()));
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static List<RunResult> runs(ArchiveStore store) {
        return new PastRuns(store, new ImportOptions(Labels.NONE, 75, 0), TableOptions.USUAL, 0)
                .addArchive()
                .counting();
    }
}

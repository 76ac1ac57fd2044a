package dev.pgtremor.producers.live;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class RecorderTest {
    private static final String PROGRESS = "progress: 1.0 s, 100.0 tps, lat 1.000 ms stddev 0.500";
    private static final String SUMMARY =
            "transaction type: x\nlatency stddev = 0.500 ms\ntps = 99.5 (without initial connection time)\n";

    @TempDir
    Path home;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @Test
    void bothStreamsAndTheExitStatusPassThroughAndEveryLineIsKept() throws IOException {
        Recorder.Outcome outcome = record(
                "sh",
                "-c",
                "printf 'caf\\351\\r\\nno break'; echo '" + PROGRESS
                        + "' >&2; echo 'progress: 2.0 s, ???' >&2; exit 7");

        assertThat(out.toString(ISO_8859_1)).isEqualTo("café\r\nno break");
        assertThat(benchmarksErr()).containsExactly(PROGRESS, "progress: 2.0 s, ???");
        assertThat(outcome.end()).isEqualTo(new RunEnd(7, false));
        assertThat(outcome.reports().get(0).result())
                .extracting(RunResult::status, RunResult::intervals, RunResult::unreadableLines)
                .containsExactly(RunStatus.ABORTED, 1L, 1L);
        assertThat(archive()).contains("caf\ufffd", "no break", "progress: 2.0 s, ???");
        assertThat(err.toString(UTF_8)).containsOnlyOnce("no stack is up");
    }

    @Test
    void whatWeAskedPgbenchForIsRecordedButNotShown() throws IOException {
        Path pgbench = Files.writeString(
                home.resolve("pgbench"),
                "#!/bin/sh\necho \"args $*\"; printf 'pro' >&2; echo 'blem' >&2; echo '" + PROGRESS + "' >&2; printf '"
                        + SUMMARY + "'");
        assertThat(pgbench.toFile().setExecutable(true)).isTrue();

        RunResult run = record(pgbench.toString(), "postgresql://me:hunter2@db/x")
                .reports()
                .get(0)
                .result();

        assertThat(out.toString(UTF_8))
                .startsWith("args -P 1 postgresql://me:hunter2@db/x")
                .doesNotContain("stddev");
        assertThat(benchmarksErr()).containsExactly("problem");
        assertThat(List.of(run.intervals(), run.stddevMs(), run.status())).containsExactly(1L, 0.5, RunStatus.COMPLETE);
        assertThat(archive()).doesNotContain("hunter2");
    }

    @Test
    void runsThatDifferOnlyInSecretsHaveTheSameParametersAndNoSecretInTheirArchives() throws IOException {
        Path pgbench = Files.writeString(
                home.resolve("pgbench"), "#!/bin/sh\necho \"$* $AWS_SECRET_ACCESS_KEY\"; printf '" + SUMMARY + "'");
        assertThat(pgbench.toFile().setExecutable(true)).isTrue();
        Recorder recorder =
                new Recorder(new ArchiveStore(home), Optional::empty, new Terminal(out, err), Clock.systemUTC());

        List<Parameters> parameters = Stream.of("hunter1", "hunter2")
                .map(secret -> recorder.record(
                        new Benchmark(
                                List.of(
                                        "env",
                                        "AWS_SECRET_ACCESS_KEY=a" + secret,
                                        pgbench.toString(),
                                        "-D",
                                        "pwd=b" + secret,
                                        "-Dtoken=A c" + secret),
                                System.getenv()),
                        new RunOptions(
                                new Labels("e", "v", null, false, Parameters.of(Map.of("password", secret))),
                                null,
                                null,
                                75),
                        new Recorder.Observer() {}))
                .map(outcome -> outcome.reports().get(0).result().parameters())
                .toList();

        assertThat(parameters.get(0)).isEqualTo(parameters.get(1));
        assertThat(archive()).contains("define_pwd").doesNotContain("hunter");
    }

    @Test
    void aLoopGivesOneRunForEachExecution() {
        assertThat(record("sh", "-c", "for i in 1 2 3; do echo '" + PROGRESS + "'; printf '" + SUMMARY + "'; done")
                        .reports())
                .hasSize(3)
                .allMatch(report -> report.result().status() == RunStatus.COMPLETE);
        assertThat(new ArchiveStore(home).archives()).hasSize(3);
    }

    @Test
    void aFloodOfChatterCostsNoInterval() {
        String flood = "yes 'pgbench: client 0 receiving' | head -n 400000; ";

        assertThat(record("sh", "-c", flood + "echo '" + PROGRESS + "'; " + flood)
                        .reports()
                        .get(0)
                        .result()
                        .intervals())
                .isEqualTo(1);
    }

    @Test
    @Timeout(60)
    void aProcessThatTheBenchmarkLeavesBehindDoesNotHoldTheRunOpen() {
        assertThat(record("sh", "-c", "sleep 600 & echo $!; sleep 0.2").end().exitStatus())
                .isZero();
        ProcessHandle.of(Long.parseLong(out.toString(UTF_8).strip()))
                .orElseThrow()
                .destroy();
    }

    @Test
    void aMissingProgramIsNamedAndLeavesNoArchive() {
        assertThatThrownBy(() -> record("no-such-bench"))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("no-such-bench", "PATH");
        assertThat(new ArchiveStore(home).archives()).isEmpty();
    }

    @Test
    void aNoteWaitsForTheEndOfTheBenchmarksLine() {
        Terminal terminal = new Terminal(out, err);
        terminal.passErr("starting vacuum...".getBytes(UTF_8), 18);
        terminal.note("hello");
        terminal.passErr("end.\n".getBytes(UTF_8), 5);

        assertThat(err.toString(UTF_8)).isEqualTo("starting vacuum...end.\npgtremor: hello\n");
    }

    @Property(seed = "7", tries = 300)
    void theFilterDropsTheSameLinesHoweverTheBytesAreCut(
            @ForAll @Chars({'a', 'b', '\n'}) String text, @ForAll long seed) {
        Random random = new Random(seed);
        LineFilter filter = new LineFilter("aba");
        ByteArrayOutputStream shown = new ByteArrayOutputStream();
        for (int at = 0; at < text.length(); ) {
            byte[] piece = text.substring(at, Math.min(text.length(), at + 1 + random.nextInt(4)))
                    .getBytes(UTF_8);
            shown.writeBytes(filter.pass(piece, piece.length));
            at += piece.length;
        }
        shown.writeBytes(filter.held());

        assertThat(shown.toString(UTF_8)).isEqualTo(text.replaceAll("(?m)^aba.*\n?", ""));
    }

    private Recorder.Outcome record(String... words) {
        return new Recorder(new ArchiveStore(home), Optional::empty, new Terminal(out, err), Clock.systemUTC())
                .record(
                        new Benchmark(List.of(words), System.getenv()),
                        new RunOptions(Labels.NONE, null, null, 75),
                        new Recorder.Observer() {});
    }

    private List<String> benchmarksErr() {
        return err.toString(UTF_8)
                .lines()
                .filter(line -> !line.startsWith("pgtremor: "))
                .toList();
    }

    private String archive() throws IOException {
        return Files.readString(new ArchiveStore(home).archives().get(0));
    }
}

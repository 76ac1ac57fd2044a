package dev.pgtremor.producers.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.programs.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a made-up /proc, where each task waits for a CPU half as long as it runs, and has a switch and a fault a millisecond. */
class ProcessMeterTest {
    private static final long WRAPPER = 9_000_100;
    private static final long PGBENCH = 9_000_101;
    private static final long THREAD = 9_000_102;
    private static final long POSTMASTER = 9_000_200;
    private static final long BACKEND = 9_000_201;
    private static final long SAMPLER = 9_000_202;
    private static final long CHECKPOINTER = 9_000_203;
    private static final long LATECOMER = 9_000_204;
    private static final String SESSION = "postgres: alice shop [local] SELECT";

    @TempDir
    Path root;

    private final Set<Long> children = new TreeSet<>();
    private ProcessMeter meter;
    private long nanos;

    @BeforeEach
    void aRunningBenchmark() throws IOException {
        stat(WRAPPER, "perf", 1, 700, 0);
        write(WRAPPER + "/task/" + WRAPPER + "/children", PGBENCH + " ");
        write(PGBENCH + "/comm", "pgbench\n");
        write(PGBENCH + "/task/" + PGBENCH + "/children", "");
        client(100, 100);
        postmasterHasReaped(5000);
        child(BACKEND, SESSION, 300);
        child(SAMPLER, SESSION, 10);
        child(CHECKPOINTER, "postgres: checkpointer ", 40);
        meter = new ProcessMeter(root, POSTMASTER, List.of(WRAPPER));
        meter.ignore(SAMPLER);
        assertThat(meter.read()).isTrue();
    }

    @Test
    void eachPartyGetsWhatItUsedBetweenTheReadings() throws IOException {
        client(300, 200);
        child(BACKEND, SESSION, 1300);
        child(LATECOMER, SESSION, 500);
        child(SAMPLER, SESSION, 90);
        child(CHECKPOINTER, "postgres: checkpointer ", 60);
        meter.read();

        assertThat(meter.usage(7))
                .isEqualTo(new Usage(
                        7,
                        Map.of(
                                Usage.SERVER_CPU, 1_500_000.0,
                                Usage.CLIENT_CPU, 300_000.0,
                                Usage.BACKGROUND_CPU, 20_000.0,
                                Usage.RUN_QUEUE, 900_000.0,
                                Usage.CONTEXT_SWITCHES, 1820.0,
                                Usage.PAGE_FAULTS, 1820.0)));
    }

    @Test
    void aBackendThatEndsLosesNoTimeAndNoneCountsTwice() throws IOException {
        child(BACKEND, SESSION, 1300);
        meter.read();
        children.remove(BACKEND);
        Folders.remove(root.resolve("proc/" + BACKEND));
        postmasterHasReaped(5000 + 1350);
        meter.read();

        assertThat(meter.usage(1).totals())
                .containsEntry(Usage.SERVER_CPU, 1_050_000.0)
                .containsEntry(Usage.BACKGROUND_CPU, 0.0)
                .containsEntry(Usage.PAGE_FAULTS, 1050.0);
    }

    @Test
    void backendsThatWereNeverSeenHaveTheirTimeButNoRunQueue() throws IOException {
        postmasterHasReaped(5000 + 2000);
        meter.read();

        assertThat(meter.usage(1).totals())
                .containsEntry(Usage.SERVER_CPU, 2_000_000.0)
                .doesNotContainKeys(Usage.RUN_QUEUE, Usage.CONTEXT_SWITCHES);
    }

    @Test
    void aClientThreadThatEndsLosesNoTime() throws IOException {
        client(300, 600);
        Folders.remove(root.resolve("proc/" + PGBENCH + "/task/" + THREAD));
        meter.read();

        assertThat(meter.usage(1).totals()).containsEntry(Usage.CLIENT_CPU, 700_000.0);
    }

    @Test
    void aReadingAfterTheClientsEndIsRefused() throws IOException {
        child(BACKEND, SESSION, 1300);
        Folders.remove(root.resolve("proc/" + PGBENCH));

        assertThat(meter.read()).isFalse();
        assertThat(meter.usage(1).totals()).isEmpty();
    }

    @Test
    void aRunsWindowHasItsOwnTransactionsAlsoWhenItsLinesComeLate() throws IOException {
        RunMeter run = runMeter();
        for (int second = 1; second <= 100; second++) {
            long nowMs = 1000L * second + (second == 1 ? 80 : 0);
            nanos = nowMs * 1_000_000;
            child(BACKEND, SESSION, 300 + nowMs / 2);
            run.accept(Interval.of(second - 1, second, second == 1 ? 10 : 1000, null, null));
        }
        Usage usage = run.finish(null).orElseThrow();

        assertThat(usage.totals().get(Usage.SERVER_CPU) / usage.transactions()).isEqualTo(500);
        assertThat(usage.transactions()).isBetween(89_000L, 99_000L);
    }

    @Test
    void aLastLineThatComesAsTheClientsLeaveIsNotPartOfTheWindow() throws IOException {
        RunMeter run = runMeter();
        for (int second = 1; second <= 4; second++) {
            nanos += 1_000_000_000;
            child(BACKEND, SESSION, 500L * second);
            if (second == 4) {
                children.remove(BACKEND);
                postmasterHasReaped(5000 + 2000);
            }
            run.accept(Interval.of(second - 1, second, 1000, null, null));
        }
        Usage usage = run.finish(4000L).orElseThrow();

        assertThat(usage.transactions()).isEqualTo(2000);
        assertThat(usage.totals()).containsEntry(Usage.SERVER_CPU, 1e6).containsEntry(Usage.RUN_QUEUE, 5e5);
    }

    @Test
    void savedOutputThatIsPipedInAtOnceIsNotMeasured() {
        RunMeter run = runMeter();
        for (int second = 1; second <= 10; second++) {
            nanos += 1_000_000;
            run.accept(Interval.of(second - 1, second, 1000, null, null));
        }

        assertThat(run.finish(10_000L)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "postgres: 15/main: checkpointer shop 10.0.0.1(5512) idle, backend",
        "postgres: 15/main: checkpointer, checkpointer",
        "postgres: walsender replica ::1(40000) streaming 0/3000148, walsender",
        "postgres: parallel worker for PID 77, parallel worker",
        "postgres: autovacuum worker shop, autovacuum",
        "postgres: pg_cron launcher, background worker",
        "/usr/bin/postgres -D data,"
    })
    void aTitleTellsTheKindOfProcess(String title, String kind) throws IOException {
        child(LATECOMER, title, 1);

        assertThat(new ServerProcesses(new KernelFiles(root), POSTMASTER)
                        .kindOf(LATECOMER)
                        .orElse(null))
                .isEqualTo(kind);
    }

    private RunMeter runMeter() {
        Subject subject = Subject.command(() -> OptionalLong.of(WRAPPER), "pgbench", 1, false);
        subject.samplersBackend = SAMPLER;
        subject.serverIsLocal = true;
        return new RunMeter(root, () -> nanos, subject);
    }

    private void client(long mainMs, long threadMs) throws IOException {
        stat(PGBENCH, "pgbench", WRAPPER, mainMs + threadMs, 0);
        scheduled(PGBENCH + "/task/" + PGBENCH, mainMs);
        scheduled(PGBENCH + "/task/" + THREAD, threadMs);
    }

    private void postmasterHasReaped(long ms) throws IOException {
        stat(POSTMASTER, "postgres", 1, 0, ms);
        scheduled(String.valueOf(POSTMASTER), 0);
        listChildren();
    }

    private void child(long pid, String title, long ms) throws IOException {
        stat(pid, "postgres", POSTMASTER, ms, 0);
        scheduled(String.valueOf(pid), ms);
        write(pid + "/cmdline", title + "\0\0\0");
        children.add(pid);
        listChildren();
    }

    private void listChildren() throws IOException {
        write(
                POSTMASTER + "/task/" + POSTMASTER + "/children",
                children.stream().map(pid -> pid + " ").collect(Collectors.joining()));
    }

    private void scheduled(String folder, long ms) throws IOException {
        write(folder + "/schedstat", ms * 1_000_000 + " " + ms * 500_000 + " " + ms + "\n");
    }

    private void stat(long pid, String name, long parent, long ms, long reapedMs) throws IOException {
        write(
                pid + "/stat",
                pid + " (" + name + ") S " + parent + " 0 0 0 0 0 " + ms + " " + reapedMs + " 0 0 " + ms / 10 + " 0 "
                        + reapedMs / 10 + " 0 20 0 1 0 77 0 0\n");
    }

    private void write(String path, String text) throws IOException {
        Path file = root.resolve("proc/" + path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}

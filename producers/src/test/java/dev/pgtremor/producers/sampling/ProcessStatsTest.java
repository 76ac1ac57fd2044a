package dev.pgtremor.producers.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.programs.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a made-up /proc of a host with 4 CPUs. */
class ProcessStatsTest {
    private static final long COMMAND = 9_000_100;
    private static final long PGBENCH = 9_000_101;
    private static final long POSTMASTER = 9_000_200;
    private static final long BACKEND = 9_000_201;
    private static final long SAMPLER = 9_000_202;
    private static final long HOG = 9_000_300;

    @TempDir
    Path root;

    private final List<String> warnings = new ArrayList<>();
    private final Subject subject = Subject.command(() -> OptionalLong.of(COMMAND), "pgbench", 4, false);
    private HostSampler sampler;
    private long second;
    private long busyTicks;
    private long interruptTicks;

    @BeforeEach
    void aQuietHost() throws IOException {
        sampler = new HostSampler(root, () -> second * 1_000_000_000L, subject, warnings::add);
        subject.samplersBackend = SAMPLER;
        subject.benchmarksBackend = BACKEND;
        process(COMMAND, "sh", 1, 0);
        process(PGBENCH, "pgbench", COMMAND, 0);
        process(POSTMASTER, "postgres", 1, 0);
        process(BACKEND, "postgres", POSTMASTER, 0);
        process(SAMPLER, "postgres", POSTMASTER, 0);
    }

    @AfterEach
    void noCollectorFailed() {
        assertThat(warnings).isEmpty();
    }

    @Test
    void busyTimeIsSharedOutAndTheBusiestOtherProcessIsNamed() throws IOException {
        process(ProcessHandle.current().pid(), "java", 1, 0);
        begin();
        process(ProcessHandle.current().pid(), "java", 1, 2);
        process(PGBENCH, "pgbench", COMMAND, 60);
        process(BACKEND, "postgres", POSTMASTER, 90);
        process(HOG, "a) R (b\n", COMMAND, 100);
        write("proc/" + HOG + "/io", "rchar: 1\nread_bytes: 1000000\nwrite_bytes: 8000000\ncancelled_write_bytes: 5\n");

        HostSample sample = next(260);

        assertThat(sample.values())
                .containsAllEntriesOf(Map.of(
                        "client_cpu_pct", 60.0,
                        "server_cpu_pct", 90.0,
                        "own_cpu_pct", 2.0,
                        "other_cpu_pct", 108.0,
                        "busiest_cpu_pct", 100.0,
                        "busiest_io_bytes_per_s", 9e6));
        assertThat(sample.culprit(Culprit.CPU)).isEqualTo(Culprit.ofProcess(HOG, "a) R (b\n"));
        assertThat(sample.culprit(Culprit.IO).who()).doesNotContain("\n");
    }

    @Test
    void interruptsAreNoOtherWork() throws IOException {
        begin();
        process(BACKEND, "postgres", POSTMASTER, 90);
        interruptTicks = 30;

        assertThat(next(90).values()).containsEntry("other_cpu_pct", 0.0).containsEntry("cpu_system_pct", 15.0);
    }

    @Test
    void manySmallProcessesOfOneProgramOutweighALargerOne() throws IOException {
        begin();
        process(HOG, "editor", 1, 20);
        for (int i = 1; i <= 8; i++) {
            process(HOG + i, "cc1", 1, i);
        }

        assertThat(next(56).culprit(Culprit.CPU)).isEqualTo(Culprit.ofProcess(HOG + 8, "cc1"));
    }

    @Test
    void aSecondServerIsOtherWork() throws IOException {
        process(HOG, "postgres", 1, 0);
        begin();
        process(HOG, "postgres", 1, 80);

        assertThat(next(80).values()).containsEntry("server_cpu_pct", 0.0).containsEntry("other_cpu_pct", 80.0);
    }

    @Test
    void aBackendThatEndsKeepsItsTimeInTheServersShare() throws IOException {
        process(BACKEND, "postgres", POSTMASTER, 500);
        begin();
        Folders.remove(root.resolve("proc/" + BACKEND));
        stat("proc/" + POSTMASTER, "postgres", 'S', 1, 0, 530, 1);

        assertThat(next(30).values()).containsEntry("server_cpu_pct", 30.0).containsEntry("other_cpu_pct", 0.0);
    }

    @Test
    void aServerWithManyBackendsGetsWhatTheOthersLeave() throws IOException {
        for (int i = 1; i <= 70; i++) {
            process(SAMPLER + i, "postgres", POSTMASTER, 0);
        }
        process(HOG, "make", 1, 0);
        begin();
        process(HOG, "make", 1, 50);

        assertThat(next(350).values()).containsEntry("server_cpu_pct", 300.0).containsEntry("other_cpu_pct", 50.0);
    }

    @Test
    void aProcessThatWakesAmongHundredsIsFoundWithinSeconds() throws IOException {
        for (int i = 0; i < 250; i++) {
            process(HOG + i, "sleeper" + i, 1, 0);
        }
        begin();
        HostSample sample = null;
        for (int i = 1; i <= 4; i++) {
            process(HOG + 77, "sleeper77", 1, 100 * i);
            sample = next(100);
        }

        assertThat(sample.culprit(Culprit.CPU).process()).isEqualTo("sleeper77");
        assertThat(sample.values()).containsEntry("busiest_cpu_pct", 100.0);
    }

    @Test
    void theClientsBusiestThreadStandsApartFromTheirSum() throws IOException {
        for (int ticks : new int[] {0, 1}) {
            stat("proc/" + PGBENCH, "pgbench", 'R', COMMAND, 110 * ticks, 0, 2);
            stat("proc/" + PGBENCH + "/task/1", "pgbench", 'R', COMMAND, 98 * ticks, 0, 2);
            stat("proc/" + PGBENCH + "/task/2", "pgbench", 'R', COMMAND, 12 * ticks, 0, 2);
            if (ticks == 0) {
                begin();
            }
        }

        assertThat(next(110).values())
                .containsEntry("client_cpu_pct", 110.0)
                .containsEntry("client_thread_cpu_pct", 98.0)
                .containsEntry("client_threads", 2.0);
    }

    @Test
    void aStopBetweenTwoSamplesIsSeen() throws IOException {
        begin();
        stat("proc/" + PGBENCH, "pgbench", 'T', COMMAND, 0, 0, 1);
        sampler.glance();
        stat("proc/" + BACKEND, "postgres", 't', POSTMASTER, 0, 0, 1);
        sampler.glance();
        resume();
        sampler.glance();

        HostSample sample = next(10);

        assertThat(sample.values()).containsEntry("client_stopped_pct", 50.0).containsEntry("server_stopped_pct", 25.0);
        assertThat(sample.culprit(Culprit.STOPPED).pid()).isEqualTo(BACKEND);
    }

    @Test
    void theWorkOfAnUnknownToolBehindAPipeIsNotTakenForAnothers() throws IOException {
        sampler = new HostSampler(root, () -> second * 1_000_000_000L, Subject.pipe(false), warnings::add);
        begin();
        process(PGBENCH, "pgbench", COMMAND, 70);
        assertThat(next(70).values()).containsEntry("client_cpu_pct", 70.0).containsEntry("other_cpu_pct", 0.0);

        process(PGBENCH, "mybench", COMMAND, 140);
        next(70);
        assertThat(next(70).values()).doesNotContainKeys("client_cpu_pct", "other_cpu_pct");
    }

    @Test
    void throttlingIsReadFromTheLimitedAncestorInEitherVersion() throws IOException {
        write("proc/" + BACKEND + "/cgroup", "0::/db.slice/postgres\n");
        write("proc/" + PGBENCH + "/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n0::/\n");
        write("sys/fs/cgroup/db.slice/postgres/cpu.stat", "usage_usec 5\nnr_periods 0\nthrottled_usec 0\n");
        for (int n = 0; n < 2; n++) {
            write("sys/fs/cgroup/db.slice/cpu.stat", "nr_periods 9\nthrottled_usec " + 400_000 * n + "\n");
            write("sys/fs/cgroup/cpu,cpuacct/cpu.stat", "nr_periods 9\nthrottled_time " + 3_000_000_000L * n + "\n");
            if (n == 0) {
                begin();
            }
        }

        assertThat(next(10).values()).containsEntry("throttled_pct", 40.0).containsEntry("client_throttled_pct", 100.0);
    }

    private void resume() throws IOException {
        process(PGBENCH, "pgbench", COMMAND, 0);
        process(BACKEND, "postgres", POSTMASTER, 0);
    }

    private void begin() throws IOException {
        host();
        sampler.sample();
    }

    private HostSample next(int busyPct) throws IOException {
        second++;
        busyTicks += busyPct;
        host();
        return (HostSample) sampler.sample().get(0);
    }

    private void host() throws IOException {
        write("proc/loadavg", "0.1 0.1 0.1 1/99 " + second + "\n");
        write(
                "proc/stat",
                "cpu  %d 0 0 %d 0 %d %d 0 0 0\ncpu0 1\ncpu1 1\ncpu2 1\ncpu3 1\nprocs_running 1\n"
                        .formatted(
                                busyTicks,
                                400 * second - busyTicks - 2 * interruptTicks,
                                interruptTicks,
                                interruptTicks));
    }

    private void process(long pid, String name, long parent, int ticks) throws IOException {
        stat("proc/" + pid, name, 'S', parent, ticks, 0, 1);
    }

    private void stat(String folder, String name, char state, long parent, int ticks, int childTicks, int threads)
            throws IOException {
        write(
                folder + "/stat",
                "1 (%s) %c %d 1 1 0 -1 4194304 9 0 0 0 %d 0 %d 0 20 0 %d 0 74975 3133440 381\n"
                        .formatted(name, state, parent, ticks, childTicks, threads));
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}

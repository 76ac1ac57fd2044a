package dev.pgtremor.producers.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PerfTest {
    private static final long FIRST = 9_000_100;
    private static final long SECOND = 9_000_200;

    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();

    @Test
    void withoutTheRightToUseItTheRemedyIsNamed() {
        assertThatThrownBy(() -> new FakePerf(folder).refusing("record*").find(notes::add))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.kind()).isEqualTo(Failure.Kind.UNREACHABLE))
                .hasMessageContainingAll("operations is limited", "sysctl kernel.perf_event_paranoid=1");
    }

    @Test
    void whereOnlyUserSpaceMayBeProfiledItSaysSoAndGoesOn() throws IOException {
        Perf perf = new FakePerf(folder).refusing("*cpu-clock:k*").find(notes::add);

        try (Profiler profiler = perf.follow(List.of(Files.writeString(folder.resolve("postgres"), "no ELF")))) {
            assertThat(profiler.method().describe())
                    .isEqualTo("flat at 499 Hz, user space only, exported functions only");
        }
        assertThat(String.join("\n", notes))
                .contains("only user space may be profiled", "-fno-omit-frame-pointer", "dbgsym");
    }

    @Test
    void whereWholeCpusMayNotBeSampledTheCostIsTold() throws IOException {
        Perf perf = new FakePerf(folder).refusing("*\\ -a\\ *").find(notes::add);

        try (Profiler profiler = perf.attach(FIRST)) {
            assertThat(profiler.method().frequencyHz()).isEqualTo(199);
        }
        assertThat(notes).anyMatch(note -> note.contains("perf_event_paranoid=0"));
    }

    @Test
    void ofWholeCpusOnlyTheServersProcessesCount() throws IOException {
        FakePerf fake = new FakePerf(folder);
        try (Profiler profiler = fake.find(notes::add).attach(FIRST)) {
            fake.prints(fork(FIRST + 1, FIRST)
                    + fork(FIRST + 2, FIRST + 1)
                    + fork(SECOND + 1, SECOND)
                    + sample(FIRST + 1, 2000, "hash_bytes")
                    + sample(FIRST + 2, 2000, "archive_command")
                    + sample(SECOND + 1, 2000, "another_server")
                    + fork(FIRST + 1, SECOND)
                    + sample(FIRST + 1, 3000, "reused_pid"));
            profiler.stop();

            assertThat(profiler.take(new Profiler.Span(0, 9000)))
                    .containsOnlyKeys(
                            "short-lived process;[postgres];hash_bytes",
                            "short-lived process;[postgres];archive_command");
        }
        assertThat(notes).noneMatch(note -> note.contains("perf_event_paranoid"));
    }

    @Test
    void eachWindowCountsItsOwnServerAndItsOwnTime() throws IOException {
        FakePerf fake = new FakePerf(folder);
        try (Profiler profiler = fake.find(notes::add).follow(List.of(folder.resolve("postgres")))) {
            long early = System.nanoTime() - 1000;
            ProfileWindow first = profiler.open(FIRST, FIRST + 2);
            ProfileWindow second = profiler.open(SECOND, 0);
            long within = System.nanoTime() + 1000;
            long late = within + 3_600_000_000_000L;
            fake.prints(fork(FIRST + 1, FIRST)
                    + fork(FIRST + 2, FIRST)
                    + fork(SECOND + 1, SECOND)
                    + sample(FIRST + 1, early, "warming_up")
                    + sample(FIRST, within, "ServerLoop")
                    + sample(FIRST + 1, within, "hash_bytes")
                    + sample(FIRST + 2, within, "pg_stat_get_activity")
                    + sample(SECOND + 1, within, "GetSnapshotData")
                    + sample(SECOND + 50, within, "threadRun")
                    + sample(FIRST + 1, late, "proc_exit"));

            assertThat(first.profile(2, 100).map(Profile::stacks))
                    .contains(Map.of(
                            "postmaster;[postgres];ServerLoop", 1L, "short-lived process;[postgres];hash_bytes", 1L));
            assertThat(second.profile(2, 100).map(Profile::stacks))
                    .contains(Map.of("short-lived process;[postgres];GetSnapshotData", 1L));
        }
    }

    private static String fork(long child, long parent) {
        return String.format(
                Locale.ROOT, "%d 1.000000: PERF_RECORD_FORK(%d:%d):(%d:%d)%n", parent, child, child, parent, parent);
    }

    private static String sample(long pid, long nanos, String function) {
        long micros = nanos / 1000;
        return String.format(
                Locale.ROOT,
                "%d %d.%06d:      55d0c0a0 %s (/pg/bin/postgres)%n",
                pid,
                micros / 1_000_000,
                micros % 1_000_000,
                function);
    }
}

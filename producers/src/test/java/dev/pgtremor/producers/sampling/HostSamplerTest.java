package dev.pgtremor.producers.sampling;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.HostSample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostSamplerTest {
    @TempDir
    Path root;

    private final AtomicLong nanos = new AtomicLong();

    private final List<String> warnings = new ArrayList<>();

    @Test
    void countersBecomeSharesAndRates() throws IOException {
        write("sys/block/sda/device/model", "");
        write("sys/block/dm-0/size", "");
        write("sys/devices/system/node/node0/cpulist", "0-1\n");
        write("sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never\n");
        write("proc/cpuinfo", "model name\t: Some CPU\nflags\t\t: fpu hypervisor\n");
        write(
                "proc/meminfo",
                "MemTotal: 8 kB\nMemAvailable:   4 kB\nSwapCached: 9 kB\nCached: 2 kB\nHugePages_Total: 3\nHugepagesize: 2048 kB\n");
        counters(0);
        HostSampler sampler = new HostSampler(root, nanos::get, Subject.elsewhere(false), warnings::add);
        HostInfo host = (HostInfo) sampler.sample().get(0);
        counters(1);
        nanos.set(2_000_000_000L);

        assertThat(List.of(
                        host.cpu(),
                        host.hypervisor(),
                        host.numaNodes(),
                        host.hugePages(),
                        host.transparentHugePages(),
                        host.cpus()))
                .containsExactly("Some CPU", "unknown", List.of("0-1"), 3L, "madvise", 1);
        assertThat(((HostSample) sampler.sample().get(0)).values())
                .containsAllEntriesOf(Map.of(
                        "cpu_user_pct",
                        50.0,
                        "cpu_steal_pct",
                        25.0,
                        "disk_write_bytes_per_s",
                        2048.0,
                        "disk_busy_pct",
                        40.0,
                        "pressure_io_pct",
                        10.0,
                        "memory_cached_bytes",
                        2048.0))
                .doesNotContainKey("pressure_cpu_pct");
    }

    @Test
    void withoutProcThereAreNoSamplesAndNoError() {
        HostSampler sampler = new HostSampler(root, nanos::incrementAndGet, Subject.elsewhere(false), warnings::add);

        assertThat(sampler.sample()).singleElement().isInstanceOf(HostInfo.class);
        assertThat(sampler.sample()).isEmpty();
    }

    @Test
    void aGarbledFileIsOneWarningAndTheOthersAreStillSampled() throws IOException {
        write("proc/pressure/cpu", "some total=12junk\n");
        HostSampler sampler = new HostSampler(root, nanos::incrementAndGet, Subject.elsewhere(false), warnings::add);
        for (int n = 0; n < 2; n++) {
            counters(n);
            sampler.sample();
        }
        counters(2);

        assertThat(((HostSample) sampler.sample().get(0)).values()).containsEntry("cpu_user_pct", 50.0);
        assertThat(warnings).singleElement().asString().contains("/proc/pressure", "12junk");
    }

    private void counters(int n) throws IOException {
        write("proc/stat", "cpu  %d 0 0 %d 0 0 0 %d 0 0\ncpu0 1 1\n".formatted(100 * n, 50 * n, 50 * n));
        write(
                "proc/diskstats",
                Stream.of("sda", "sda1", "dm-0")
                        .map(disk -> " 8 0 %s 0 0 0 0 1 0 %d 0 0 %d 0\n".formatted(disk, 8 * n, 800 * n))
                        .collect(joining()));
        write("proc/pressure/io", "some avg10=0.00 total=%d\nfull avg10=0.00 total=0\n".formatted(200_000 * n));
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}

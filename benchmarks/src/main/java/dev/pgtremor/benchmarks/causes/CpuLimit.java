package dev.pgtremor.benchmarks.causes;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A new cgroup, of version 1 or 2, whose CPU time can be limited. Making one takes root. */
final class CpuLimit implements AutoCloseable {
    private static final Path MOUNTS = Path.of("/sys/fs/cgroup");
    private static final int PERIOD_US = 100_000;

    private final boolean version1 = Files.exists(MOUNTS.resolve("cpu/cpu.cfs_quota_us"));
    private final Path folder = (version1 ? MOUNTS.resolve("cpu") : MOUNTS)
            .resolve("pgtremor-causes-" + ProcessHandle.current().pid());

    CpuLimit() {
        try {
            Files.createDirectory(folder);
        } catch (IOException e) {
            throw Failure.unreachable(
                    "cannot make the cgroup " + folder + " (" + Failure.reason(e) + "); run this benchmark as root", e);
        }
    }

    /** The words in front of a command that is to run within it. */
    List<String> wrapper() {
        return List.of(
                "/bin/sh",
                "-c",
                "echo $$ > \"$0\" && exec \"$@\"",
                folder.resolve("cgroup.procs").toString());
    }

    void limit(double cores) throws IOException {
        write(String.valueOf(Math.round(cores * PERIOD_US)));
    }

    void lift() throws IOException {
        write(version1 ? "-1" : "max");
    }

    private void write(String quota) throws IOException {
        Files.writeString(folder.resolve(version1 ? "cpu.cfs_quota_us" : "cpu.max"), quota);
    }

    /** It can be removed only when its last process has gone. */
    @Override
    public void close() {
        if (!Waiting.until(Duration.ofSeconds(10), () -> folder.toFile().delete())) {
            System.err.println("the cgroup " + folder + " is left behind");
        }
    }
}

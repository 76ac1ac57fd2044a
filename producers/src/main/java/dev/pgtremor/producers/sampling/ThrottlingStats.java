package dev.pgtremor.producers.sampling;

import static dev.pgtremor.producers.sampling.KernelFiles.addColumn;
import static dev.pgtremor.producers.sampling.KernelFiles.numbersAfter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** For how long a CPU limit held back the server and the client: that of their cgroup or of one above it, in version 1 or 2. */
final class ThrottlingStats implements StatCollector.KernelFile {
    private static final String MOUNTS = "sys/fs/cgroup";

    private final ProcessStats processes;
    private final Counters counters = new Counters();

    ThrottlingStats(ProcessStats processes) {
        this.processes = processes;
    }

    @Override
    public String name() {
        return "the cgroup's cpu.stat";
    }

    @Override
    public void read(KernelFiles files, long nanos, SampleDraft sample) {
        Map<String, List<String>> groups = Map.of(
                "throttled_pct", groupsOf(files, processes.server()),
                "client_throttled_pct", groupsOf(files, processes.client()));
        Map<String, Double> centiseconds = new HashMap<>();
        Set<String> limited = new HashSet<>();
        groups.values().stream().flatMap(List::stream).distinct().forEach(group -> {
            String stat = files.text(group + "/cpu.stat");
            addColumn(centiseconds, group + "_per_s", numbersAfter(stat, "throttled_usec"), 0, 1e-4);
            addColumn(centiseconds, group + "_per_s", numbersAfter(stat, "throttled_time"), 0, 1e-7);
            if (Arrays.stream(numbersAfter(stat, "nr_periods")).sum() > 0) {
                limited.add(group);
            }
        });
        // The kernel adds up the time of each CPU, so the sum can pass the time that went by.
        Map<String, Double> pct = counters.advance(centiseconds, nanos);
        groups.forEach((figure, ancestors) -> ancestors.stream()
                .filter(group -> limited.contains(group) && pct.containsKey(group + "_per_s"))
                .forEach(group -> sample.gauges.merge(
                        figure, Math.min(100, pct.getOrDefault(group + "_per_s", 0.0)), Math::max)));
    }

    /** The folders of a process's cgroup and of those above it. A container may see its own as the topmost. */
    private static List<String> groupsOf(KernelFiles files, long pid) {
        String mount = MOUNTS;
        String path = null;
        for (String line :
                (pid == 0 ? "" : files.text("proc/" + pid + "/cgroup")).lines().toList()) {
            String[] parts = line.split(":", 3);
            if (parts.length == 3 && List.of(parts[1].split(",", -1)).contains("cpu")) {
                mount = MOUNTS + "/" + parts[1];
                path = parts[2];
            } else if (parts.length == 3 && parts[1].isEmpty() && path == null) {
                path = parts[2];
            }
        }
        // A process outside our cgroup namespace has a path that leads upwards, to folders that we cannot see.
        if (path == null || path.startsWith("/..")) {
            return List.of();
        }
        List<String> folders = new ArrayList<>(List.of(mount));
        for (String rest = path; rest.length() > 1; rest = rest.substring(0, Math.max(0, rest.lastIndexOf('/')))) {
            folders.add(mount + rest);
        }
        return folders;
    }
}

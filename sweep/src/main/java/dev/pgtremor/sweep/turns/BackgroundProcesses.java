package dev.pgtremor.sweep.turns;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The processes of a server that work by themselves: its checkpointer, writers, autovacuum and other workers. Sessions are not
 * among them, for they fall idle when their client stops, and there may be thousands.
 */
public final class BackgroundProcesses {
    /** An autovacuum worker that has just begun works through the other side's turns for so long at most. */
    private static final long REFRESH_NANOS = 100_000_000;

    /** A session's title has its client's address. A new child still has the postmaster's command line. */
    private static final Pattern SESSION = Pattern.compile(" (\\[local]|\\S+\\(\\d+\\))");

    private static final String TITLE = "postgres: ";

    private final long postmaster;
    private final Map<Long, Boolean> inBackground = new HashMap<>();
    private List<Long> pids = List.of();
    private long dueNanos = System.nanoTime();

    /** With 0, for a server that is not ours to stop, there are none. */
    public BackgroundProcesses(long postmaster) {
        this.postmaster = postmaster;
    }

    /** As they were a moment ago. */
    public List<Long> pids() {
        if (postmaster != 0 && System.nanoTime() - dueNanos >= 0) {
            List<Long> children = children();
            inBackground.keySet().retainAll(new HashSet<>(children));
            children.stream().filter(pid -> !inBackground.containsKey(pid)).forEach(this::classify);
            pids = children.stream()
                    .filter(pid -> inBackground.getOrDefault(pid, false))
                    .toList();
            dueNanos = System.nanoTime() + REFRESH_NANOS;
        }
        return pids;
    }

    private void classify(long pid) {
        try {
            String title = Files.readString(Path.of("/proc/" + pid + "/cmdline"), ISO_8859_1);
            if (title.startsWith(TITLE)) {
                inBackground.put(pid, !SESSION.matcher(title).find());
            }
        } catch (IOException ended) {
            // It is gone from the next list.
        }
    }

    private List<Long> children() {
        try {
            String list = Files.readString(Path.of("/proc/" + postmaster + "/task/" + postmaster + "/children"));
            return Stream.of(list.split(" "))
                    .filter(pid -> !pid.isBlank())
                    .map(Long::valueOf)
                    .toList();
        } catch (IOException kernelLacksTheList) {
            return ProcessHandle.of(postmaster).stream()
                    .flatMap(ProcessHandle::children)
                    .map(ProcessHandle::pid)
                    .toList();
        }
    }
}

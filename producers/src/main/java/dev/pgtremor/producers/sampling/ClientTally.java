package dev.pgtremor.producers.sampling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the benchmark's client has used since the first reading. It is the tool, wherever a wrapper has started it, or else the whole command. */
final class ClientTally {
    /** One reading: the scheduler's figures by thread, and the sums of the processes. */
    record Reading(Map<Long, TaskCounts> threads, TaskCounts processes) {}

    private final KernelFiles files;
    private final List<Long> commands;
    private List<Long> pids = List.of();
    private Optional<Reading> first = Optional.empty();
    private Reading last = new Reading(Map.of(), TaskCounts.ZERO);
    private TaskCounts threads = TaskCounts.ZERO;

    ClientTally(KernelFiles files, List<Long> commands) {
        this.files = files;
        this.commands = List.copyOf(commands);
    }

    /** Nothing if a process of the client has ended. */
    Optional<Reading> look() {
        if (first.isEmpty()) {
            List<Long> family = new ArrayList<>(commands);
            for (int i = 0; i < family.size(); i++) {
                for (long child : ServerProcesses.childrenOf(files, family.get(i))) {
                    family.add(child);
                }
            }
            List<Long> tools = family.stream()
                    .filter(pid -> ClientProcesses.TOOLS.contains(
                            files.text("proc/" + pid + "/comm").strip()))
                    .toList();
            pids = tools.isEmpty() ? family : tools;
        }
        Map<Long, TaskCounts> byThread = new HashMap<>();
        TaskCounts sum = TaskCounts.ZERO;
        for (long pid : pids) {
            String tasks = "proc/" + pid + "/task";
            for (long thread : files.numberedNames(tasks)) {
                TaskCounts.scheduled(files, tasks + "/" + thread).ifPresent(counts -> byThread.put(thread, counts));
            }
            Optional<TaskCounts> process = TaskCounts.ofProcess(files, pid);
            if (process.isEmpty()) {
                return Optional.empty();
            }
            sum = sum.plus(process.get());
        }
        return byThread.isEmpty() ? Optional.empty() : Optional.of(new Reading(byThread, sum));
    }

    /** Whether a thread has ended since the last reading, as they do when the benchmark is over. */
    boolean lostThreads(Reading reading) {
        return !reading.threads.keySet().containsAll(last.threads.keySet());
    }

    void advance(Reading reading) {
        if (first.isPresent()) {
            reading.threads.forEach((thread, counts) ->
                    threads = threads.plus(counts.minus(last.threads.getOrDefault(thread, TaskCounts.ZERO))));
        } else {
            first = Optional.of(reading);
        }
        last = reading;
    }

    int threads() {
        return last.threads.size();
    }

    /** The processes' own sums are coarser, and tell only what threads used that have ended. */
    TaskCounts total() {
        TaskCounts whole = last.processes.minus(first.orElse(last).processes);
        boolean missed = whole.cpuUs() > threads.cpuUs() + 2 * TaskCounts.TICK_US * pids.size();
        return new TaskCounts(
                missed ? whole.cpuUs() : threads.cpuUs(), threads.runQueueUs(), threads.switches(), whole.faults());
    }
}

package dev.pgtremor.producers.sampling;

import java.util.Optional;

/**
 * What the kernel has counted of a task, or of several. Any user may read this of any process.
 *
 * @param switches how often it was given a CPU
 */
record TaskCounts(double cpuUs, double runQueueUs, double switches, double faults) {
    static final TaskCounts ZERO = new TaskCounts(0, 0, 0, 0);

    /** The unit of CPU time in /proc/PID/stat. */
    static final double TICK_US = 10_000;

    /** The places of the fields of /proc/PID/stat, counted from the state. Each is followed by its like for reaped children. */
    private static final int MINOR_FAULTS = 7;

    private static final int MAJOR_FAULTS = 9;
    private static final int USER_TIME = 11;
    private static final int CHILDRENS_USER_TIME = 13;

    /** The scheduler's figures of one thread, which are exact to the nanosecond. Nothing if it has ended. */
    static Optional<TaskCounts> scheduled(KernelFiles files, String folder) {
        double[] numbers = KernelFiles.numbersAfter(files.text(folder + "/schedstat"), "");
        return numbers.length < 3
                ? Optional.empty()
                : Optional.of(new TaskCounts(numbers[0] / 1000, numbers[1] / 1000, numbers[2], 0));
    }

    /** The CPU time, in whole ticks, and the faults of a process, with those of its threads that have ended. */
    static Optional<TaskCounts> ofProcess(KernelFiles files, long pid) {
        return stat(files, pid, USER_TIME, 0);
    }

    /** The same for the children that it has reaped. */
    static Optional<TaskCounts> ofReaped(KernelFiles files, long pid) {
        return stat(files, pid, CHILDRENS_USER_TIME, 1);
    }

    TaskCounts plus(TaskCounts other) {
        return new TaskCounts(
                cpuUs + other.cpuUs, runQueueUs + other.runQueueUs, switches + other.switches, faults + other.faults);
    }

    TaskCounts minus(TaskCounts other) {
        return new TaskCounts(
                cpuUs - other.cpuUs, runQueueUs - other.runQueueUs, switches - other.switches, faults - other.faults);
    }

    TaskCounts withFaults(double count) {
        return new TaskCounts(cpuUs, runQueueUs, switches, count);
    }

    private static Optional<TaskCounts> stat(KernelFiles files, long pid, int time, int faultsOffset) {
        String stat = files.text("proc/" + pid + "/stat");
        int nameEnd = stat.lastIndexOf(") ");
        String[] fields = stat.substring(Math.min(stat.length(), nameEnd + 2)).split(" ", CHILDRENS_USER_TIME + 3);
        if (nameEnd < 0 || fields.length < CHILDRENS_USER_TIME + 3) {
            return Optional.empty();
        }
        return Optional.of(new TaskCounts(
                (Double.parseDouble(fields[time]) + Double.parseDouble(fields[time + 1])) * TICK_US,
                0,
                0,
                Double.parseDouble(fields[MINOR_FAULTS + faultsOffset])
                        + Double.parseDouble(fields[MAJOR_FAULTS + faultsOffset])));
    }
}

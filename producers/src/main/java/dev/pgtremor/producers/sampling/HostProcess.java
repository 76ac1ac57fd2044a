package dev.pgtremor.producers.sampling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.events.Culprit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One process or thread of this host, as it was last read from /proc. */
final class HostProcess {
    /** Whose process it is. */
    enum Family {
        /** The command that we started, and what that has started. */
        COMMAND,
        SERVER,
        OWN,
        KERNEL,
        OTHER
    }

    /** The places of the fields of /proc/PID/stat, counted from the state. */
    private static final int PARENT = 1;

    private static final int FLAGS = 6;
    private static final int USER_TIME = 11;
    private static final int THREADS = 17;
    private static final int START_TIME = 19;
    private static final long PF_KTHREAD = 0x200000;

    final long pid;

    @Nullable
    Family family;

    String name = "";
    long parent;
    int threads;
    boolean kernelThread;
    boolean stopped;

    /** CPU time in hundredths of a second, which is the unit of /proc on every architecture that PostgreSQL supports. */
    long ticks;
    /** That of the children which it has reaped. */
    long childTicks;

    /** Between the last two readings, in percent of a core. */
    double cpuPct;

    double ioBytesPerS;
    long readNanos;

    private final String folder;
    private long startTime = -1;
    private double ioBytes;
    private long ioNanos;

    /** Takes a time at which it had not yet begun, from which its first rates are counted. */
    HostProcess(String folder, long pid, long absentNanos) {
        this.folder = folder;
        this.pid = pid;
        readNanos = absentNanos;
        ioNanos = absentNanos;
    }

    /** Returns false if it has ended, also if its pid has gone to another. */
    boolean read(KernelFiles files, long nanos) {
        String stat = files.text(folder + "/stat");
        // The name is the user's text, and may hold brackets, blanks and line breaks.
        int nameEnd = stat.lastIndexOf(") ");
        String[] fields =
                nameEnd < 0 ? new String[0] : stat.substring(nameEnd + 2).split(" ", START_TIME + 2);
        if (fields.length <= START_TIME + 1 || (startTime >= 0 && startTime != Long.parseLong(fields[START_TIME]))) {
            return false;
        }
        startTime = Long.parseLong(fields[START_TIME]);
        String current =
                new String(stat.substring(stat.indexOf('(') + 1, nameEnd).getBytes(ISO_8859_1), UTF_8);
        family = current.equals(name) ? family : null;
        name = current;
        stopped = isStopped(fields[0].charAt(0));
        parent = Long.parseLong(fields[PARENT]);
        kernelThread = (Long.parseLong(fields[FLAGS]) & PF_KTHREAD) != 0;
        threads = Integer.parseInt(fields[THREADS]);
        long spent = Long.parseLong(fields[USER_TIME]) + Long.parseLong(fields[USER_TIME + 1]);
        childTicks = Long.parseLong(fields[USER_TIME + 2]) + Long.parseLong(fields[USER_TIME + 3]);
        cpuPct = perSecond((double) (spent - ticks), nanos - readNanos);
        ticks = spent;
        readNanos = nanos;
        return true;
    }

    /** Only root may read this of another user's process. It includes the children that the process has reaped. */
    void readIo(KernelFiles files, long nanos) {
        String io = files.text(folder + "/io");
        double bytes = Arrays.stream(KernelFiles.numbersAfter(io, "\nread_bytes:"))
                        .sum()
                + Arrays.stream(KernelFiles.numbersAfter(io, "\nwrite_bytes:")).sum();
        ioBytesPerS = perSecond(bytes - ioBytes, nanos - ioNanos);
        ioBytes = bytes;
        ioNanos = nanos;
    }

    /** Whether a signal or a debugger has stopped the process just now. */
    static boolean isStopped(KernelFiles files, long pid) {
        String stat = files.text("proc/" + pid + "/stat");
        int state = stat.lastIndexOf(") ") + 2;
        return state > 1 && state < stat.length() && isStopped(stat.charAt(state));
    }

    Culprit culprit() {
        return Culprit.ofProcess(pid, name);
    }

    private static boolean isStopped(char state) {
        return state == 'T' || state == 't';
    }

    private static double perSecond(double growth, long nanos) {
        return nanos > 0 ? Math.max(0, growth) * 1e9 / nanos : 0;
    }
}

package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the benchmark lost waiting for a disk, and who else used the disks. */
final class DiskContention {
    /** Any disk that a database runs on takes less traffic than this without a queue. */
    private static final double LEAST_BYTES_PER_S = 10e6;
    /** A process is behind the traffic if it made this share of it. */
    private static final double CULPRITS_SHARE = 0.1;

    private final SampleWindow host;
    private final WaitTimes waits;
    private final Optional<Rise> traffic;

    DiskContention(SampleWindow host, WaitTimes waits) {
        this.host = host;
        this.waits = waits;
        traffic = host.rise(
                        one -> one.figure("disk_read_bytes_per_s") + one.figure("disk_write_bytes_per_s"),
                        LEAST_BYTES_PER_S)
                .filter(rise -> rise.excess() >= rise.usual());
    }

    /** The benchmark's lost time in waits for WAL and for files. */
    double waitedS() {
        return lostS(WaitKind.WAL, WaitKind.IO);
    }

    /**
     * A backend that does not run keeps the wait event that it had. So such waits do not count if the kernel saw less
     * waiting for I/O than usual in every sample.
     */
    double lostS(WaitKind... kinds) {
        double lostS = waits.lostS(kinds);
        boolean forALock = lostS > 0 && waits.commonest(kinds).startsWith("LWLock:WALInsert");
        return lostS > 0
                        && !forALock
                        && host.has("pressure_io_pct")
                        && host.most("pressure_io_pct") < host.typical("pressure_io_pct")
                ? 0
                : lostS;
    }

    /** The bytes a second that were read and written, if they at least doubled. */
    Optional<Rise> traffic() {
        return traffic;
    }

    /** A process outside the server that made much of the further traffic. */
    @Nullable
    Culprit outsider() {
        double bytesPerS = host.most("busiest_io_bytes_per_s");
        return bytesPerS > 0
                        && traffic()
                                .filter(rise -> bytesPerS >= CULPRITS_SHARE * rise.excess())
                                .isPresent()
                ? busiest()
                : null;
    }

    /** The process outside the server with the most traffic. Of one that keeps being started anew, only a part is seen. */
    @Nullable
    Culprit busiest() {
        return host.culprit(Culprit.IO, one -> one.figureOr("busiest_io_bytes_per_s", 0));
    }

    /** The benchmark's lost time at the disk that a task of the server can have caused, which worked for this share of the time. */
    double causedByServerS(double busyShare) {
        return outsider() != null ? 0 : waitedS() * Math.min(1, 3 * busyShare);
    }
}

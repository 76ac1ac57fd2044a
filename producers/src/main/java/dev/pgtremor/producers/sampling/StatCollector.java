package dev.pgtremor.producers.sampling;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Samples one of the server's views, or one of the kernel's files. An instance serves one sampler, on one thread. If it
 * fails, it is reported once and switched off, and the others go on.
 */
sealed interface StatCollector {
    /** For a benchmark of which nothing is known. */
    static <T extends StatCollector> List<T> all(Class<T> kind) {
        return all(kind, Subject.elsewhere(false));
    }

    /** A new instance of every collector of one kind, in the order in which they run. */
    static <T extends StatCollector> List<T> all(Class<T> kind, Subject subject) {
        Sessions sessions = new Sessions(subject);
        ProcessStats processes =
                new ProcessStats(subject, ProcessHandle.current().pid());
        return Stream.of(
                        new ActivityView(subject, sessions),
                        new BlockerView(subject, sessions),
                        new SuspectView(subject, sessions),
                        new HorizonView(sessions),
                        new ReplicationView(sessions),
                        CounterView.database(),
                        CounterView.backgroundWriter(),
                        CounterView.checkpointer(),
                        CounterView.wal(),
                        CounterView.walPosition(),
                        CounterView.io(),
                        CounterView.slru(),
                        new CpuStats(),
                        new DiskStats(),
                        new MemoryStats(),
                        new PressureStats(),
                        processes,
                        new ThrottlingStats(processes))
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** What it samples, as a warning names it. */
    String name();

    /** Samples the server. The queries of all collectors share one round trip. They must take no lock on a table. */
    non-sealed interface View extends StatCollector {
        /** The SQL to run now, if any. It is asked for each sample, and at each glance between two samples. */
        Optional<String> query(Server server, boolean glance);

        void read(ResultSet rows, SampleDraft sample) throws SQLException;

        /** Whether its query depends on what the others have just read, and is worth a round trip of its own right after theirs. */
        default boolean followsUp() {
            return false;
        }

        /** Called before each sample is finished, for a collector that sums up several glances. */
        default void report(SampleDraft sample) {}
    }

    /** Samples the host. */
    non-sealed interface KernelFile extends StatCollector {
        /** Called between two samples, for what changes faster than it is sampled. */
        default void glance(KernelFiles files) {}

        void read(KernelFiles files, long nanos, SampleDraft sample);
    }

    /** The server's version as a number, and whether our role may see the sessions of other roles. */
    record Server(int versionNum, boolean seesAllSessions) {}
}

package dev.pgtremor.producers.sampling;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The processes of a PostgreSQL server on this host, and what their titles say that they are. */
public final class ServerProcesses {
    /** The kind of a process that runs a client's statements. */
    public static final String BACKEND = "backend";

    public static final String POSTMASTER = "postmaster";
    public static final String PARALLEL_WORKER = "parallel worker";

    private static final String TITLE = "postgres: ";
    /** Where a client came from. A role or a database may bear any name, so this is looked for first. */
    private static final Pattern CLIENT = Pattern.compile(" (\\[local]|\\S+\\(\\d+\\))( |$)");
    /** The title may begin with the cluster's name. */
    private static final Pattern WAL_SENDER = Pattern.compile("postgres: ([^ ]*: )?walsender .*", Pattern.DOTALL);

    private static final List<String> KINDS = List.of(
            PARALLEL_WORKER,
            "autovacuum",
            "checkpointer",
            "background writer",
            "walwriter",
            "walreceiver",
            "walsummarizer",
            "io worker",
            "stats collector",
            "logical replication",
            "archiver",
            "logger",
            "startup");

    private final KernelFiles files;
    private final long postmaster;

    public ServerProcesses(long postmaster) {
        this(new KernelFiles(Path.of("/")), postmaster);
    }

    ServerProcesses(KernelFiles files, long postmaster) {
        this.files = files;
        this.postmaster = postmaster;
    }

    public long postmaster() {
        return postmaster;
    }

    public long[] children() {
        return childrenOf(files, postmaster);
    }

    /** Such as "checkpointer" or {@link #BACKEND}. Nothing if it has ended, or has not yet given itself a title. */
    public Optional<String> kindOf(long pid) {
        if (pid == postmaster) {
            return Optional.of(POSTMASTER);
        }
        String title = titleOf(pid);
        if (!title.startsWith(TITLE)) {
            return Optional.empty();
        }
        if (CLIENT.matcher(title).find()) {
            return Optional.of(WAL_SENDER.matcher(title).matches() ? "walsender" : BACKEND);
        }
        return KINDS.stream().filter(title::contains).findFirst().or(() -> Optional.of("background worker"));
    }

    /** Whether it is a backend that waits for its client outside a transaction. */
    public boolean isIdle(long pid) {
        return titleOf(pid).endsWith(" idle");
    }

    /** Only the children of its main thread, where the kernel lists those. That saves reading every process of the host. */
    static long[] childrenOf(KernelFiles files, long pid) {
        String list = "proc/" + pid + "/task/" + pid + "/children";
        if (!files.exists(list)) {
            return ProcessHandle.of(pid).stream()
                    .flatMap(ProcessHandle::children)
                    .mapToLong(ProcessHandle::pid)
                    .toArray();
        }
        double[] numbers = KernelFiles.numbersAfter(files.text(list), "");
        return LongStream.range(0, numbers.length)
                .map(i -> (long) numbers[(int) i])
                .toArray();
    }

    private String titleOf(long pid) {
        return files.text("proc/" + pid + "/cmdline").replace('\0', ' ').strip();
    }
}

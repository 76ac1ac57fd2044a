package dev.pgtremor.dashboards;

import java.time.Duration;
import java.util.concurrent.Executor;
import reactor.util.Loggers;

/** Polls the archive while a browser is asking, and never otherwise, so that a page that nobody watches costs a benchmark nothing. */
final class ArchiveWatch {
    private static final Duration PERIOD = Duration.ofSeconds(1);

    /** After this long without a finished poll, a run that is not listed may still be in the archive. */
    private static final Duration STALE = Duration.ofSeconds(5);

    private final RunArchive archive;
    private final RunArchive.Listener listener;
    private final Executor threads;
    private boolean polling;
    private boolean failing;
    private long polledNanos = System.nanoTime() - STALE.toNanos();

    ArchiveWatch(RunArchive archive, RunArchive.Listener listener, Executor threads) {
        this.archive = archive;
        this.listener = listener;
        this.threads = threads;
    }

    /** Starts a poll if one is due, without waiting for it. Returns whether the listener is up to date. */
    synchronized boolean refresh() {
        long ageNanos = System.nanoTime() - polledNanos;
        if (!polling && ageNanos >= PERIOD.toNanos()) {
            polling = true;
            threads.execute(this::poll);
        }
        return ageNanos < STALE.toNanos();
    }

    private void poll() {
        try {
            archive.poll(listener);
            failing = false;
        } catch (RuntimeException e) {
            if (!failing) {
                Loggers.getLogger(ArchiveWatch.class).warn("the page cannot read the archives, and will try again", e);
            }
            failing = true;
        } finally {
            synchronized (this) {
                polling = false;
                polledNanos = System.nanoTime();
            }
        }
    }
}

package dev.pgtremor.producers.spool;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The runs whose {@code pgtremor run} was killed while its benchmark went on. */
public final class KilledRuns {
    /** The standby ends just after its benchmark. This allows for the start of its JVM on a busy machine. */
    private static final Duration LAST_LINES = Duration.ofSeconds(3);

    private KilledRuns() {}

    /**
     * Completes the archive of each such run whose benchmark has ended, and says so. It never fails: what cannot be
     * written now is a note, and is tried again by the next command.
     */
    public static synchronized void complete(ArchiveStore store, Consumer<String> notes) {
        for (String run : store.abandoned()) {
            // The lock keeps other commands waiting until the archive is whole.
            try (FileChannel lock = FileChannel.open(
                    store.handover(run).resolveSibling(".completing"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE)) {
                Optional<Handover> handover = Handover.read(store.handover(run));
                if (handover.filter(KilledRuns::stillDraining).isEmpty()) {
                    lock.lock();
                    complete(store, run, handover, notes);
                }
            } catch (NoSuchFileException completedByAnotherCommand) {
                // Nothing is left to do.
            } catch (IOException | UncheckedIOException e) {
                notes.accept("cannot complete the archive of run " + run + " (" + Failure.reason(e)
                        + "); the next command will try again");
            }
        }
    }

    /** Returns a warning for each such benchmark that is still going, since it would disturb another. */
    public static List<String> stillGoing(ArchiveStore store) {
        List<String> warnings = new ArrayList<>();
        for (String run : store.abandoned()) {
            try {
                Handover.read(store.handover(run))
                        .filter(Handover::standbyLives)
                        .ifPresent(
                                handover -> warnings.add(
                                        "WARNING: the benchmark of run " + run + " is still going"
                                                + (handover.benchmarkPid() == 0
                                                        ? ""
                                                        : " as process " + handover.benchmarkPid())
                                                + ", although its pgtremor was killed. It may disturb this one; stop it, or wait for its end."));
            } catch (IOException justCompleted) {
                // Then it is over.
            }
        }
        return warnings;
    }

    private static boolean stillDraining(Handover handover) {
        long deadline = System.nanoTime() + LAST_LINES.toNanos();
        while (handover.standbyLives() && handover.benchmarkHasEnded() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        return handover.standbyLives();
    }

    private static void complete(ArchiveStore store, String run, Optional<Handover> handover, Consumer<String> notes)
            throws IOException {
        Path file = store.handover(run);
        Optional<Path> spool =
                handover.map(known -> file.resolveSibling(known.spool())).filter(Files::exists);
        if (spool.isPresent() && Files.exists(file) && store.find(run).isPresent()) {
            try {
                Completion.run(store, run, handover.get(), spool.get());
                notes.accept("run " + run + " was killed; its archive now holds what its benchmark printed afterwards");
            } catch (Failure damaged) {
                notes.accept("run " + run + " was killed, and cannot be completed: " + damaged.getMessage()
                        + ". Its benchmark's output stays in " + spool.get());
                spool = Optional.empty();
            }
        }
        if (spool.isPresent()) {
            Files.deleteIfExists(spool.get());
        }
        store.forgetWriter(run);
    }
}

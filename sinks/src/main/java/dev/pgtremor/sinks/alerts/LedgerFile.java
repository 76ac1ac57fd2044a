package dev.pgtremor.sinks.alerts;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/** Keeps a ledger across restarts, and lets the stack and the commands of one home take turns with it. */
final class LedgerFile {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerFile.class);
    static final Duration LOCK_TRIED_EVERY = Duration.ofMillis(100);

    private final Path file;

    /** What this process last read from the file, or wrote to it. */
    private byte[] known = {};

    LedgerFile(Path file) {
        this.file = file;
    }

    static LedgerFile of(Recipient recipient, Path folder) {
        return new LedgerFile(folder.resolve(recipient.name() + ".json"));
    }

    boolean exists() {
        return Files.exists(file);
    }

    Outbox outbox() {
        return new Outbox(Path.of(file + ".outbox"));
    }

    /** Nothing if it is missing or cannot be read. */
    Optional<Ledger> load() {
        known = new byte[0];
        return loadIfChanged();
    }

    /** Also nothing unless another process has written it since. */
    Optional<Ledger> loadIfChanged() {
        try {
            byte[] before = known;
            known = Files.readAllBytes(file);
            return known.length > 0 && Arrays.equals(known, before)
                    ? Optional.empty()
                    : Optional.of(Codec.decode(known, Ledger.class));
        } catch (NoSuchFileException missing) {
            return Optional.empty();
        } catch (IOException | UnreadableException e) {
            LOG.warn("{} cannot be read, and is rebuilt from the findings topic: {}", file, Failure.reason(e));
            return Optional.empty();
        }
    }

    void save(Ledger ledger) {
        try {
            byte[] content = Codec.encode(ledger);
            Files.createDirectories(file.resolveSibling(""));
            Files.move(Files.write(Path.of(file + ".new"), content), file, StandardCopyOption.ATOMIC_MOVE);
            known = content;
        } catch (IOException e) {
            LOG.warn("{} cannot be written, so alerts may be sent again after a restart: {}", file, Failure.reason(e));
        }
    }

    /** Does the work as soon as no other process has the ledger, and keeps them out until it is done or cancelled. */
    <T> Flux<T> locked(Supplier<Flux<T>> work) {
        return Flux.using(
                        this::tryLock,
                        lock -> lock.isPresent() ? work.get() : Flux.<T>error(new OverlappingFileLockException()),
                        lock -> lock.ifPresent(Runnable::run))
                .subscribeOn(Schedulers.boundedElastic())
                .retryWhen(Retry.fixedDelay(Long.MAX_VALUE, LOCK_TRIED_EVERY)
                        .filter(OverlappingFileLockException.class::isInstance));
    }

    /** Returns what releases the lock, or nothing if another process has it. */
    Optional<Runnable> tryLock() {
        FileChannel channel = null;
        try {
            Files.createDirectories(file.resolveSibling(""));
            channel = FileChannel.open(Path.of(file + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() != null) {
                FileChannel held = channel;
                return Optional.of(() -> close(held));
            }
        } catch (OverlappingFileLockException heldInThisProcess) {
            // It is as busy as if another had it.
        } catch (IOException noLocks) {
            // An alert that comes twice is better than one that never comes.
            close(channel);
            return Optional.of(() -> {});
        }
        close(channel);
        return Optional.empty();
    }

    private void close(@Nullable FileChannel lock) {
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException e) {
            LOG.warn("the lock of {} cannot be closed: {}", file, Failure.reason(e));
        }
    }
}

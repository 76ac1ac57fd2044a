package dev.pgtremor.infra;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Waiting;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A local stack's files, and through them the way to find and stop it from another process. Loads no server class. */
public record StackFolder(Path root) {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(45);

    /** Two bytes of the lock file: one says that the folder is taken, the other that the address is the taker's. */
    private static final long CLAIMED = 0;

    private static final long ANNOUNCED = 1;

    static final String INFLUXD_LOG = "influxd.log";

    static final String DAMAGE_REASON = "reason.txt";

    Path kafka() {
        return root.resolve("kafka");
    }

    Path damagedKafka() {
        return root.resolve("kafka.damaged");
    }

    /** A sentence for the user, as long as a broker's log that was set aside is still there. */
    public Optional<String> setAsideLog() {
        try {
            Path reason = damagedKafka().resolve(DAMAGE_REASON);
            return Optional.of("at "
                    + Files.getLastModifiedTime(reason).toInstant().truncatedTo(ChronoUnit.SECONDS)
                    + " Kafka's log was set aside (" + Files.readString(reason).strip()
                    + "), to be filled again from the archives; " + damagedKafka() + " may be removed");
        } catch (IOException none) {
            return Optional.empty();
        }
    }

    Path influxdb() {
        return root.resolve("influxdb");
    }

    public Path influxdbLog() {
        return influxdb().resolve(INFLUXD_LOG);
    }

    /** Whether the last stack here ended without tidying up. */
    public boolean crashed() {
        return Files.exists(addressFile()) && !claimed();
    }

    public Path log() {
        return root.resolve("stack.log");
    }

    /** The stack that is running here, ready or not. */
    public Optional<StackAddress> address() {
        // After a crash the file stays, and its pid may be anyone's by now. The lock does not stay.
        if (!locked(ANNOUNCED)) {
            return Optional.empty();
        }
        try {
            return Optional.of(Codec.decode(Files.readAllBytes(addressFile()), StackAddress.class))
                    .filter(address -> !dying(address.pid()));
        } catch (IOException | UnreadableException none) {
            return Optional.empty();
        }
    }

    /** A killed process loses its command at once, and its locks only when its last thread has given its memory back. */
    private static boolean dying(long pid) {
        return ProcessHandle.of(pid)
                .filter(process -> process.info().command().isEmpty())
                .isPresent();
    }

    public Optional<StackAddress> ready() {
        return address().filter(StackAddress::ready);
    }

    /** Stops the stack and waits until it is gone. Returns whether there was one. */
    public boolean stop() {
        Optional<ProcessHandle> stack = address().flatMap(address -> ProcessHandle.of(address.pid()));
        stack.ifPresent(process -> {
            process.destroy();
            if (!Waiting.until(TIME_TO_STOP, () -> !claimed())) {
                process.destroyForcibly();
            }
            // Until its parent collects it, a dead process still counts as alive, but has no command.
            Waiting.until(Duration.ofSeconds(5), () -> process.info().command().isEmpty());
        });
        return (!claimed() && Orphans.end(influxdb())) || stack.isPresent();
    }

    /** Whether another process has claimed the folder. */
    public boolean claimed() {
        return locked(CLAIMED);
    }

    /** Takes the folder for this process until the result is closed; or returns nothing, if a stack has it. */
    public Optional<Closeable> claim() throws IOException {
        Folders.createPrivate(root);
        FileChannel file = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        // Someone who only looks holds the lock for a moment too.
        if (!Waiting.until(Duration.ofMillis(300), () -> lock(file, CLAIMED))) {
            file.close();
            return Optional.empty();
        }
        announce(new StackAddress(ProcessHandle.current().pid(), false, "", "", ""));
        file.lock(ANNOUNCED, 1, false);
        return Optional.of(() -> {
            try (file) {
                Files.deleteIfExists(addressFile());
            }
        });
    }

    void announce(StackAddress address) throws IOException {
        Files.move(
                Files.write(root.resolve("address.new"), Codec.encode(address)),
                addressFile(),
                StandardCopyOption.ATOMIC_MOVE);
    }

    /** The process that holds the locks must not ask: closing the file would drop them. */
    private boolean locked(long place) {
        try (FileChannel file = FileChannel.open(root.resolve("lock"), StandardOpenOption.READ)) {
            return file.tryLock(place, 1, true) == null;
        } catch (IOException neverStarted) {
            return false;
        }
    }

    private static boolean lock(FileChannel file, long place) {
        try {
            return file.tryLock(place, 1, false) != null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path addressFile() {
        return root.resolve("address.json");
    }
}

package dev.pgtremor.producers.archive;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.Set;

/**
 * Makes files and folders for their owner alone. The umask cannot see to that, for the benchmark would inherit it. What
 * exists already keeps its mode.
 */
public final class PrivateFiles {
    private PrivateFiles() {}

    public static Path folder(Path folder) throws IOException {
        return Files.isDirectory(folder) ? folder : Files.createDirectories(folder, mode("rwx------"));
    }

    /** Opens a file, and makes it and its folder if they are missing. */
    static FileChannel open(Path file, StandardOpenOption... options) throws IOException {
        folder(file.resolveSibling(""));
        return FileChannel.open(file, EnumSet.of(StandardOpenOption.CREATE, options), mode("rw-------"));
    }

    /** Readers see all of the old content or all of the new. */
    public static void replace(Path file, byte[] content) throws IOException {
        Path draft = Files.createTempFile(folder(file.resolveSibling("")), ".new-", "");
        try {
            Files.move(Files.write(draft, content), file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static FileAttribute<Set<PosixFilePermission>> mode(String permissions) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
    }
}

package dev.pgtremor.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes a report to the file that the user named. */
public final class ReportFile {
    private ReportFile() {}

    /** Fails if a report must not, or cannot, go there. */
    public static void requireWritable(Path file) {
        try {
            if (Files.isRegularFile(file) && Files.size(file) > 0 && !isHtml(file)) {
                throw Failure.badInput(
                        file + " exists and is no HTML file, so it is not overwritten; name another with -o");
            }
        } catch (IOException e) {
            throw Failure.badInput("cannot write " + file + " (" + Failure.reason(e) + ")", e);
        }
        if (Files.isDirectory(file)
                || !Files.isWritable(
                        Files.exists(file)
                                ? file
                                : file.toAbsolutePath().resolve("..").normalize())) {
            throw Failure.badInput("cannot write " + file + "; name a file in a folder that you can write to");
        }
    }

    /** Returns the file's size. If it fails, as on a full disk, an earlier report in that file is left as it was. */
    public static long write(Path file, Report report) {
        byte[] html = report.html().getBytes(UTF_8);
        requireWritable(file);
        try {
            replace(file, html);
            return html.length;
        } catch (IOException e) {
            throw Failure.badInput("cannot write " + file + " (" + Failure.reason(e) + ")", e);
        }
    }

    /** Writes a draft beside the file and renames it, so the file has either all its old content or all the new. */
    private static void replace(Path file, byte[] content) throws IOException {
        boolean exists = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
        if (exists && (!Files.isRegularFile(file) || Files.size(file) == 0)) {
            // A pipe, a device or an empty file has nothing to lose, and its reader may have it open already.
            Files.write(file, content);
            return;
        }
        Path target = exists ? file.toRealPath() : file.toAbsolutePath();
        if (!Files.isWritable(target.resolveSibling(""))) {
            overwrite(target, content);
            return;
        }
        Path draft = target.resolveSibling(".pgtremor-" + UUID.randomUUID() + ".tmp");
        try {
            Files.createFile(draft);
            if (exists) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
            }
            Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            try {
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } catch (FileSystemException mountedOrAnotherUsers) {
                overwrite(target, content);
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** For a file that cannot be replaced. It first grows to the new size, so a lack of room shows before its content is lost. */
    private static void overwrite(Path file, byte[] content) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            int kept = (int) Math.min(out.length(), content.length);
            try {
                out.seek(kept);
                out.write(content, kept, content.length - kept);
            } catch (IOException e) {
                out.setLength(kept);
                throw e;
            }
            out.seek(0);
            out.write(content, 0, kept);
            out.setLength(content.length);
        }
    }

    /** A slip such as "-o run.log" must not cost a night's results. */
    private static boolean isHtml(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return file.toString().matches("(?is).*\\.html?") || new String(in.readNBytes(1), UTF_8).equals("<");
        }
    }
}

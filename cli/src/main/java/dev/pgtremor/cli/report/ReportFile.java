package dev.pgtremor.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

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

    /** Returns the file's size. */
    public static long write(Path file, Report report) {
        byte[] html = report.html().getBytes(UTF_8);
        requireWritable(file);
        try {
            Files.write(file, html);
            return html.length;
        } catch (IOException e) {
            throw Failure.badInput("cannot write " + file + " (" + Failure.reason(e) + ")", e);
        }
    }

    /** A slip such as "-o run.log" must not cost a night's results. */
    private static boolean isHtml(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return file.toString().matches("(?is).*\\.html?") || new String(in.readNBytes(1), UTF_8).equals("<");
        }
    }
}

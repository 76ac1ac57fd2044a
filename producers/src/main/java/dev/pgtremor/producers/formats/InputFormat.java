package dev.pgtremor.producers.formats;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * One form of file. A tool lists the forms of its own logs in {@code BenchmarkTool.logFormats}, and {@code InputFormats}
 * lists the rest.
 *
 * <p>For bad input, a format throws a {@code Failure} or an {@code IOException}. Whatever it throws, the other inputs are
 * still read.
 */
public interface InputFormat {
    /** Whether a file that begins with this text, of about 4 KB, may be in this form. */
    boolean recognises(String head);

    /** Files that give the same key belong to one run, and are read together. By default, each file stands alone. */
    default Optional<String> runKey(Path file) {
        return Optional.empty();
    }

    /** Whether the tool's console output, if it is in the same folder, may describe the same run. */
    default boolean accompaniesOutput() {
        return false;
    }

    /** Reads the files, and returns whether they held anything. If not, the next format that recognises them is tried. */
    boolean read(List<SavedFile> files, ImportTarget target) throws IOException;
}

package dev.pgtremor.producers.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.results.Warning;
import dev.pgtremor.producers.text.Lines;
import dev.pgtremor.producers.text.SavedText;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** A file, a pipe or standard input, as UTF-8 text. Each {@link #open} starts from the beginning. */
public final class SavedFile implements Closeable {
    /** So much of a pipe is kept, so that it can be read again if it turns out to be a table. */
    private static final int REWIND_BYTES = 16 << 20;

    private static final int HEAD_BYTES = 4096;

    private final @Nullable Path path;
    private final boolean named;
    private final InputStream standardInput;
    private @Nullable BufferedInputStream pipe;
    private @Nullable Path copy;

    /** A null path stands for standard input. */
    public SavedFile(@Nullable Path path, boolean named, InputStream standardInput) {
        this.named = named;
        this.path = path;
        this.standardInput = standardInput;
    }

    /** The name by which the user knows it. */
    public String name() {
        return path == null ? "standard input" : path.toString();
    }

    /** Whether the user named this file, rather than a folder that holds it. */
    public boolean named() {
        return named;
    }

    /** The absolute path, unless it is a pipe. */
    public Optional<Path> path() {
        return Optional.ofNullable(path)
                .filter(Files::isRegularFile)
                .map(file -> file.toAbsolutePath().normalize());
    }

    public String head() throws IOException {
        try (InputStream in = path().isPresent() ? SavedText.open(requireNonNull(path), HEAD_BYTES) : open()) {
            return new String(SavedText.firstBytes(in, HEAD_BYTES), UTF_8).replace("\ufeff", "");
        }
    }

    public InputStream open() throws IOException {
        if (path().isPresent()) {
            return SavedText.open(requireNonNull(path));
        }
        if (pipe == null) {
            pipe = new BufferedInputStream(
                    path == null ? SavedText.decode(CloseShieldInputStream.wrap(standardInput)) : SavedText.open(path));
            pipe.mark(REWIND_BYTES);
        }
        try {
            pipe.reset();
        } catch (IOException e) {
            throw new IOException("it holds no benchmark output, and is too large to be read as a table");
        }
        return CloseShieldInputStream.wrap(pipe);
    }

    /** Hands its lines to a reader, and then warns if the file was compressed and broke off. */
    public void readLines(ImportTarget target, IOConsumer<Lines> reader) throws IOException {
        try (Lines lines = Lines.strict(open())) {
            reader.accept(lines);
            if (lines.truncated()) {
                target.warn(new Warning(name(), lines.number(), "the compressed file breaks off here"));
            }
        }
    }

    /** Returns a file with its content, for a reader that must seek. A pipe is copied to a temporary file. */
    public Path onDisk() throws IOException {
        if (path().isEmpty() && copy == null) {
            copy = Files.createTempFile("pgtremor-", ".log");
            try (OutputStream out = Files.newOutputStream(copy)) {
                open().transferTo(out);
            }
        }
        return copy != null ? copy : path().orElseThrow();
    }

    @Override
    public void close() throws IOException {
        try (InputStream opened = pipe) {
            if (copy != null) {
                Files.delete(copy);
            }
        }
    }
}

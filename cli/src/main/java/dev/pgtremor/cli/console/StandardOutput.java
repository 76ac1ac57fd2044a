package dev.pgtremor.cli.console;

import dev.pgtremor.core.Failure;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The process's standard output. It remembers why a write failed, which a PrintStream would not tell. */
final class StandardOutput extends FileOutputStream {
    private static final int FILE_TYPE_BITS = 0xf000;
    private static final int PIPE = 0x1000;
    private static final int SOCKET = 0xc000;

    private volatile String failure = "the write failed";

    StandardOutput() {
        super(FileDescriptor.out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            super.write(bytes, offset, length);
        } catch (IOException e) {
            failure = Failure.reason(e);
            throw e;
        }
    }

    /** Why a write failed. A write to a pipe fails when its reader has seen enough, as "| head" has, and that is no error. */
    Optional<String> failure() {
        try {
            int type = (Integer) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE_BITS;
            return type == PIPE || type == SOCKET ? Optional.empty() : Optional.of(failure);
        } catch (IOException closed) {
            return Optional.of(failure);
        }
    }
}

package dev.pgtremor.cli.recording;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that can follow the server's log. */
final class ServerLogOptions {
    @Option(
            names = "--server-log",
            paramLabel = "FILE",
            description =
                    "Follow the server's log (stderr, csvlog or jsonlog), or that of this data folder, and record its checkpoints, autovacuums, lock waits, temporary files and errors.")
    private @Nullable Path file;

    @Option(
            names = "--query-text",
            description = "Also record statements and values: those of a culprit, and those in the server's log.")
    private boolean queryText;

    @Nullable
    Path file() {
        return file;
    }

    boolean queryText() {
        return queryText;
    }
}

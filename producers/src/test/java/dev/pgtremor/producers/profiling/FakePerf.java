package dev.pgtremor.producers.profiling;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;

/** A script that talks as perf does, for machines where perf may not run and for its faults. It prints its samples when it is stopped. */
public final class FakePerf {
    private static final String SCRIPT = """
            #!/bin/sh
            case "$*" in
              script*) cat >/dev/null; cat "$0.samples" ;;
              REFUSED) printf 'Error:\\nAccess to performance monitoring and observability operations is limited.\\n' >&2; exit 255 ;;
              *--control*) while read -r command; do printf 'ack\\n\\0' >&2; FAULT [ "$command" != stop ] || exit 0; done ;;
            esac
            """;

    private final Path file;
    private String refused = "nothing";
    private String fault = "";

    public FakePerf(Path folder) {
        file = folder.resolve("perf");
    }

    /** Takes a shell pattern of the arguments for which it has no permission. */
    public FakePerf refusing(String pattern) {
        refused = pattern;
        return this;
    }

    /** It ends right after it has begun to sample. */
    public FakePerf dying() {
        fault = "echo 'out of memory' >&2; exit 1;";
        return this;
    }

    public Perf find(Consumer<String> notes) throws IOException {
        Files.writeString(file, SCRIPT.replace("REFUSED", refused).replace("FAULT", fault));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        prints("");
        return Perf.at(file, null, notes);
    }

    void prints(String samples) throws IOException {
        Files.writeString(file.resolveSibling("perf.samples"), samples);
    }
}

package dev.pgtremor.programs;

import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A server that cannot outlive this JVM, even when that dies by {@code kill -9}.
 *
 * <p>A small shell holds a pipe from the JVM, and stops the server when the pipe closes. The guarantee is lost only if
 * that shell is killed too.
 */
public final class Tethered implements AutoCloseable {
    private static final String WATCHER = """
            signal=$1 scratch=$2; shift 2
            exec 3<&0
            "$@" </dev/null 3<&- &
            server=$!
            trap '' INT HUP TERM
            (read -r _ <&3; kill -s "$signal" "$server") &
            reader=$!
            wait "$server"; status=$?
            kill -s KILL "$reader" 2>/dev/null; wait "$reader" 2>/dev/null
            [ -z "$scratch" ] || rm -rf -- "$scratch"
            exit "$status"
            """;

    private static final Duration TIME_TO_STOP = Duration.ofSeconds(20);

    private final Process watcher;

    private Tethered(Process watcher) {
        this.watcher = watcher;
    }

    /**
     * Starts a server.
     *
     * @param stopSignal such as "TERM"
     * @param scratch a folder to remove once the server has ended
     */
    public static Tethered start(ProcessBuilder server, String stopSignal, Path log, @Nullable Path scratch) {
        List<String> command = new ArrayList<>(List.of(
                "/bin/sh", "-c", WATCHER, "pgtremor-tether", stopSignal, scratch == null ? "" : scratch.toString()));
        command.addAll(server.command());
        try {
            return new Tethered(server.command(Programs.inOwnSession(command))
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start());
        } catch (IOException e) {
            throw Failure.unreachable("cannot start a server: " + Failure.reason(e), e);
        }
    }

    public boolean alive() {
        return watcher.isAlive();
    }

    @Override
    public void close() {
        try {
            watcher.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!Waiting.until(TIME_TO_STOP, () -> !alive())) {
            watcher.descendants().forEach(ProcessHandle::destroyForcibly);
            watcher.onExit().join();
        }
    }
}

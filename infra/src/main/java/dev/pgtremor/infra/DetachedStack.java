package dev.pgtremor.infra;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Waiting;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Starts a local stack in a process of its own, which keeps none of the caller's streams and outlives it. */
public final class DetachedStack {
    private static final Duration TIME_TO_START = Duration.ofMinutes(5);

    /** The exit status by which the stack's process says that a setting is at fault. */
    private static final int BAD_INPUT = 2;

    private DetachedStack() {}

    /** Runs the command that holds a stack in the foreground, and returns when the stack is ready. */
    public static StackAddress start(StackFolder folder, ProcessBuilder foreground) throws IOException {
        Path output = Files.createTempFile(Folders.createPrivate(folder.root()), "start-", ".txt");
        try {
            Process stack = foreground
                    .command(Programs.inOwnSession(foreground.command()))
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(output.toFile())
                    .start();
            // Our process also ends, with 0, when another one got there first.
            Waiting.until(TIME_TO_START, () -> folder.ready().isPresent() || !stack.isAlive());
            return folder.ready().orElseThrow(() -> {
                stack.destroy();
                String said = Programs.endOf(output).replaceAll("(?m)^pgtremor: ", "");
                int exitStatus = stack.onExit().join().exitValue();
                // Kafka halts the JVM at a fatal fault, and says why only in the log.
                String message = said.isEmpty()
                        ? "the stack ended with exit status " + exitStatus + " before it was ready; " + folder.log()
                                + " ends with:\n" + Programs.endOf(folder.log())
                        : said;
                return exitStatus == BAD_INPUT ? Failure.badInput(message) : Failure.unreachable(message);
            });
        } finally {
            Files.delete(output);
        }
    }
}

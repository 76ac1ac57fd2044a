package dev.pgtremor.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.function.BiConsumer;
import reactor.core.scheduler.Schedulers;

/**
 * Ends a command that has run out of memory with status 1 and a message. The JVM's own ExitOnOutOfMemoryError would
 * exit with 3, which here means a regression.
 */
public final class OutOfMemory {
    private OutOfMemory() {}

    /** Whether this error is, or was caused by, a lack of memory. */
    public static boolean caused(Throwable error) {
        Throwable cause = error.getCause();
        return error instanceof OutOfMemoryError || (cause != null && caused(cause));
    }

    public static String message() {
        long heapMb = Runtime.getRuntime().maxMemory() >> 20;
        return "out of memory, with a heap of at most " + heapMb
                + " MB; PGTREMOR_HEAP raises that, as in PGTREMOR_HEAP=" + (heapMb / 512 + 1) + "g";
    }

    /**
     * Halts the process when a thread other than the main one runs out of memory, since the command would wait for it.
     *
     * @param reactor also for Reactor's threads, which catch the error themselves. This loads Reactor.
     */
    public static void haltInOtherThreads(PrintStream err, boolean reactor) {
        // There may be no room to make the message when it is needed.
        byte[] line = ("pgtremor: " + message() + "\n").getBytes(UTF_8);
        BiConsumer<Thread, Throwable> halt = (thread, error) -> {
            if (caused(error)) {
                err.write(line, 0, line.length);
                Runtime.getRuntime().halt(ExitStatus.OUR_FAULT);
            }
        };
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            halt.accept(thread, error);
            error.printStackTrace(err);
        });
        if (reactor) {
            Schedulers.onHandleError(halt);
        }
    }
}

package dev.pgtremor.cli;

import dev.pgtremor.core.Figures;
import java.io.PrintStream;

/** Shows how far something is, on standard error. Anywhere but on a terminal it prints a line for each quarter. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;

    private final long total;
    private final PrintStream err;
    private final boolean terminal;
    private long shown = -1;

    ProgressBar(Console console, long total) {
        err = console.err();
        terminal = console.onTerminal();
        this.total = Math.max(1, total);
    }

    synchronized void at(long done) {
        long percent = Math.min(100, 100 * done / total);
        long step = terminal ? percent : percent / 25;
        if (step != shown && (terminal || step > 0)) {
            int filled = (int) (WIDTH * percent / 100);
            err.print((terminal ? "\r" : "") + "[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + percent
                    + "% of " + Figures.count(total, "event") + (terminal ? "" : "\n"));
            shown = step;
        }
    }

    @Override
    public synchronized void close() {
        if (terminal && shown >= 0) {
            err.println();
        }
    }
}

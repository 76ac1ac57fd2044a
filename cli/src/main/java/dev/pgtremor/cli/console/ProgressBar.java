package dev.pgtremor.cli.console;

import dev.pgtremor.core.Figures;

/** A progress bar on standard error. On a terminal it is the last line, and is drawn over as the work goes on. */
public final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 16;

    /** A longer line would wrap, and could not be drawn over. */
    private static final int COLUMNS = 79;

    private static final String ERASE_LINE = "\r\033[K";

    private final Console console;
    private final boolean terminal;
    private String line = "";
    private long lastStep;

    public ProgressBar(Console console) {
        this.console = console;
        terminal = console.onTerminal();
    }

    /** Shows how many events are done. Anywhere but on a terminal, this prints a line for each quarter. */
    public synchronized void showEvents(long done, long total) {
        long percent = Math.min(100, 100 * done / Math.max(1, total));
        long step = terminal ? percent : percent / 25;
        if (step != lastStep) {
            lastStep = step;
            show(percent / 100.0, percent + "% of " + Figures.count(total, "event"));
            if (!terminal) {
                println(line);
            }
        }
    }

    /** Moves the bar, and returns it as text. Only a terminal shows it. */
    public synchronized String show(double fraction, String caption) {
        int filled = (int) (WIDTH * fraction + 1e-6);
        line = "[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + caption;
        draw();
        return line;
    }

    /** Prints a line above the bar. */
    public synchronized void println(String text) {
        console.err().println((terminal ? ERASE_LINE : "") + text);
        draw();
    }

    @Override
    public synchronized void close() {
        line = "";
        draw();
    }

    private void draw() {
        if (terminal) {
            console.err().print(ERASE_LINE + line.substring(0, Math.min(line.length(), COLUMNS)));
        }
    }
}

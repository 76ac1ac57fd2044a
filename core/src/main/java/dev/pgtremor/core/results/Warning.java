package dev.pgtremor.core.results;

import dev.pgtremor.core.Figures;
import org.jspecify.annotations.Nullable;

/**
 * Something doubtful in an input, after which reading went on.
 *
 * @param line null where it concerns the whole input
 */
public record Warning(String source, @Nullable Long line, String message) {
    public String describe() {
        return Figures.printable(source + (line == null ? "" : ":" + line) + ": " + message);
    }
}

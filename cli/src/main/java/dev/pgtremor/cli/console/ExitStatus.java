package dev.pgtremor.cli.console;

import java.util.Map;

/** The exit statuses, which scripts rely on. */
public final class ExitStatus {
    public static final int DONE = 0;

    /** A bug, or too little memory. */
    public static final int OUR_FAULT = 1;

    /** Also a result that cannot be written. */
    public static final int BAD_INPUT = 2;

    /** A regression, or a finding that --fail-on names. */
    public static final int MATCHED = 3;

    public static final int UNREACHABLE = 4;

    private ExitStatus() {}

    /** The status that a shell gives a command that died of this signal, or 0 if there was none. */
    public static int ofSignal(String name) {
        return Map.of("HUP", 129, "INT", 130, "TERM", 143).getOrDefault(name, DONE);
    }
}

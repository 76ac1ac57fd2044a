package dev.pgtremor.cli;

/** What scripts rely on. */
final class ExitStatus {
    static final int DONE = 0;
    static final int OUR_FAULT = 1;
    static final int BAD_INPUT = 2;

    /** A regression, or a finding that --fail-on names. */
    static final int MATCHED = 3;

    static final int UNREACHABLE = 4;

    private ExitStatus() {}
}

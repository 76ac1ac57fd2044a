package dev.pgtremor.core.output;

import java.util.stream.Stream;

/** One name for each of pgbench's built-in scripts, however a version or a command line spells it. */
public final class PgbenchScripts {
    public static final String TPCB = "tpcb-like";
    public static final String SIMPLE_UPDATE = "simple-update";
    public static final String SELECT_ONLY = "select-only";

    private PgbenchScripts() {}

    /** From the summary's "transaction type". */
    static String named(String type) {
        return switch (type) {
            case "<builtin: TPC-B (sort of)>", "TPC-B (sort of)" -> TPCB;
            case "<builtin: simple update>", "Update only pgbench_accounts" -> SIMPLE_UPDATE;
            case "<builtin: select only>", "SELECT only" -> SELECT_ONLY;
            default -> type;
        };
    }

    /** From the argument of -b, which may be any unambiguous prefix. */
    public static String builtin(String prefix) {
        return Stream.of(TPCB, SIMPLE_UPDATE, SELECT_ONLY)
                .filter(name -> name.startsWith(prefix))
                .findFirst()
                .orElse(prefix);
    }
}

package dev.pgtremor.sweep.plan;

import java.util.Locale;

/** A step of one of a plan's hooks: a shell command, SQL, or a built-in preparation. */
public sealed interface Step {
    /** As the plan spells it. */
    String text();

    default boolean mayMakeTables() {
        return this == BuiltIn.INIT || !(this instanceof BuiltIn);
    }

    /** The usual preparations of a benchmark. */
    enum BuiltIn implements Step {
        /** Drops pgbench's tables, and makes them anew at the point's scale. */
        INIT,
        VACUUM_FREEZE,
        PREWARM,
        CHECKPOINT;

        @Override
        public String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A command for /bin/sh. */
    record Shell(String text) implements Step {}

    /** Statements for the variant's database. */
    record Sql(String text) implements Step {}
}

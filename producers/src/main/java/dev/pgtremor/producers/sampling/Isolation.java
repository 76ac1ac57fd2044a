package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.Failure;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Lets a collector fail alone. It is reported once, and stays switched off for the run, also after a reconnection. */
final class Isolation {
    /** These SQLSTATEs blame the moment, not the view: the connection, a conflict, resources, a timeout or a shutdown. */
    private static final Pattern TRANSIENT = Pattern.compile("(08|40|53|57)...|55P03");

    private final Consumer<String> warnings;
    private final Set<String> switchedOff = new HashSet<>();

    /** One step of a collector's work. */
    interface Step<E extends Exception> {
        void run() throws E;
    }

    Isolation(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** Runs a step of the named collector, unless that is switched off. */
    <E extends Exception> void run(String name, Step<E> step) throws E {
        try {
            if (!switchedOff.contains(name)) {
                step.run();
            }
        } catch (Exception e) {
            if (e instanceof SQLException failure && isTransient(failure)) {
                throw e;
            }
            switchedOff.add(name);
            warnings.accept("cannot sample " + name + " (" + Failure.reason(e) + "); the other samples go on");
        }
    }

    static boolean isTransient(SQLException failure) {
        return failure.getSQLState() == null
                || TRANSIENT.matcher(failure.getSQLState()).matches();
    }
}

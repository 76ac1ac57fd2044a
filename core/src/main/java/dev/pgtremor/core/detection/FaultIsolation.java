package dev.pgtremor.core.detection;

import dev.pgtremor.core.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Lets a detector or a cause rule fail alone: one that throws gives one warning, and is not called again in that run. */
public final class FaultIsolation {
    /** The names of the members that have failed, and the warnings that have not been passed on yet. */
    public record State(List<String> switchedOff, List<String> warnings) {}

    private final String role;
    private final List<String> switchedOff = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** The role says what the members are, such as "detector". */
    public FaultIsolation(String role) {
        this.role = role;
    }

    /** Does a member's work, unless it is switched off. */
    public void run(String member, Runnable work) {
        try {
            if (isOn(member)) {
                work.run();
            }
        } catch (RuntimeException | StackOverflowError e) {
            switchOff(member, e);
        }
    }

    public boolean isOn(String member) {
        return switchedOff.isEmpty() || !switchedOff.contains(member);
    }

    /** For a caller that catches a member's failure itself. */
    public void switchOff(String member, Throwable failure) {
        // Work can be nested, so the member may have failed already further in.
        if (isOn(member)) {
            switchedOff.add(member);
            warn(
                    member,
                    "failed and is switched off for the rest of this run, so findings may be incomplete ("
                            + failure.getClass().getSimpleName() + ": " + Failure.reason(failure) + ")");
        }
    }

    public void warn(String member, String whatHappened) {
        warnings.add("the " + role + " " + member + " " + whatHappened);
    }

    /** Passes on the warnings that have not been passed on before. */
    public void drainWarnings(Consumer<String> receiver) {
        warnings.forEach(receiver);
        warnings.clear();
    }

    public State state() {
        return new State(List.copyOf(switchedOff), List.copyOf(warnings));
    }

    public void restore(State state) {
        switchedOff.addAll(state.switchedOff());
        warnings.addAll(state.warnings());
    }
}

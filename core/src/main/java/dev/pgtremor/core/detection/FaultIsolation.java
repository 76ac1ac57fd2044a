package dev.pgtremor.core.detection;

import dev.pgtremor.core.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Lets a detector or a cause rule fail alone: one that throws gives one warning, and is not called again in that run. */
public final class FaultIsolation {
    private final List<String> switchedOff = new ArrayList<>();
    private final transient List<String> warnings = new ArrayList<>();

    /** Does a member's work, unless it is switched off. The member is named as in a sentence: "the detector p99". */
    public void run(String member, Runnable work) {
        try {
            if (!switchedOff.contains(member)) {
                work.run();
            }
        } catch (RuntimeException | StackOverflowError e) {
            switchedOff.add(member);
            warnings.add(
                    member + " failed and is switched off for the rest of this run, so findings may be incomplete ("
                            + e.getClass().getSimpleName() + ": " + Failure.reason(e) + ")");
        }
    }

    /** Passes on the warnings that have not been passed on before. */
    public void drainWarnings(Consumer<String> receiver) {
        warnings.forEach(receiver);
        warnings.clear();
    }
}

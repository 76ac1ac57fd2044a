package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the server's processes spent their CPU time, as perf sampled it. A profiled run has a small one for each
 * interval, which comes a few seconds after that interval, and one for the whole run before its summary.
 *
 * @param fromS seconds since the run began
 * @param transactions those that completed while it was sampled
 * @param stacks counts of samples. For a whole run each key is a folded stack: the kind of process, then the frames from
 *     the outermost on, joined by semicolons. For an interval it is only the function that was running.
 */
public record Profile(
        double fromS, double toS, boolean wholeRun, double transactions, Method method, Map<String, Long> stacks)
        implements Payload {
    /** Stands for the functions or frames that were too rare to be kept, so that the counts still add up. */
    public static final String OTHER = "[other]";

    /** How the callers of a function were found. */
    public enum CallGraph {
        /** They were not. A function's one caller is then the file that holds it, in brackets. */
        @JsonProperty("flat")
        FLAT("flat"),
        @JsonProperty("fp")
        FRAME_POINTERS("fp"),
        @JsonProperty("dwarf")
        DWARF("dwarf");

        private final String label;

        CallGraph(String label) {
            this.label = label;
        }

        /** Its name in JSON and in options. */
        public String label() {
            return label;
        }
    }

    /**
     * How a profile was taken.
     *
     * @param frequencyHz samples for each second of CPU time
     * @param kernel whether the time in the kernel was sampled too
     * @param symbols whether the server's static functions could be named, and not only those that it exports
     * @param build the build id of the server's executable, if it has one
     */
    public record Method(
            int frequencyHz,
            CallGraph callGraph,
            boolean kernel,
            boolean symbols,
            @Nullable String build) {
        public Method {
            requireNonNull(callGraph, "call_graph is missing");
            if (frequencyHz <= 0) {
                throw new IllegalArgumentException("a profile's frequency must be above 0");
            }
        }

        /** Whether the two can be compared without a caveat. Their builds may differ. */
        public boolean alike(Method other) {
            return frequencyHz == other.frequencyHz
                    && callGraph == other.callGraph
                    && kernel == other.kernel
                    && symbols == other.symbols;
        }

        /** Such as "flat at 499 Hz, user space only". */
        public String describe() {
            String stacks =
                    switch (callGraph) {
                        case FLAT -> "flat";
                        case FRAME_POINTERS -> "stacks by frame pointers";
                        case DWARF -> "stacks by DWARF";
                    };
            return stacks + " at " + frequencyHz + " Hz" + (kernel ? "" : ", user space only")
                    + (symbols ? "" : ", exported functions only");
        }
    }

    public Profile {
        requireNonNull(method, "method is missing");
        stacks = SortedFigures.copyOf(requireNonNull(stacks, "stacks is missing"));
        if (!(fromS >= 0 && toS >= fromS && transactions >= 0 && Double.isFinite(toS + transactions))
                || stacks.values().stream().anyMatch(count -> count < 0)) {
            throw new IllegalArgumentException("the times or the counts of a profile are out of range");
        }
    }

    public Profile over(double fromS, double toS) {
        return new Profile(fromS, toS, wholeRun, transactions, method, stacks);
    }

    public long samples() {
        return stacks.values().stream().mapToLong(Long::longValue).sum();
    }
}

package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Usage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a finished run's time and work went.
 *
 * @param perTransaction by the names in {@link Usage}
 * @param statements in the order in which {@code pgbench -r} printed them
 * @param functions null unless the server was profiled
 */
public record Breakdown(
        Map<String, Double> perTransaction,
        List<Statement> statements,
        @Nullable Functions functions) {
    public static final Breakdown NONE = new Breakdown(Map.of(), List.of(), null);

    /** Only a table gives the CPU time without its parts. */
    public static final String ALL_CPU = "cpu_us";

    public Breakdown {
        perTransaction = Collections.unmodifiableSortedMap(new TreeMap<>(perTransaction));
        statements = List.copyOf(statements);
    }

    public static Breakdown ofCpu(double cpuUs) {
        return new Breakdown(Map.of(ALL_CPU, cpuUs), List.of(), null);
    }

    /** The CPU time of the client and of all the server's processes for one transaction; null if either is unknown. */
    public @Nullable Double cpuUs() {
        Double server = perTransaction.get(Usage.SERVER_CPU);
        Double client = perTransaction.get(Usage.CLIENT_CPU);
        return server == null || client == null
                ? perTransaction.get(ALL_CPU)
                : Double.valueOf(server + client + perTransaction.getOrDefault(Usage.BACKGROUND_CPU, 0.0));
    }

    /** One line of a script. Scripts and positions are counted from 1. */
    public record Statement(int script, int position, String text, double latencyMs) {
        public Statement {
            requireNonNull(text, "text is missing");
        }
    }

    /**
     * The busiest functions of a profile.
     *
     * @param method how it was taken, in words; profiles are alike if this is equal
     * @param build the build id of the server's executable, if it has one
     * @param sampleUs the CPU time per transaction that one sample stands for
     * @param samples all that were taken, also in functions that are not listed
     * @param own the samples in each function itself, without those that it calls
     * @param unlisted the most samples that a function can have which is not listed
     */
    public record Functions(
            String method,
            @Nullable String build,
            double sampleUs,
            long samples,
            Map<String, Long> own,
            long unlisted) {
        public Functions {
            requireNonNull(method, "method is missing");
            own = Collections.unmodifiableSortedMap(new TreeMap<>(own));
        }

        /** So many functions with their samples, the busiest first. */
        public List<Map.Entry<String, Long>> busiest(int count) {
            return own.entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .limit(count)
                    .toList();
        }
    }
}

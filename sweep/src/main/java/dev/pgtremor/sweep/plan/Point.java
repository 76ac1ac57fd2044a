package dev.pgtremor.sweep.plan;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Parameters;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A point of a sweep's grid: one value of each dimension, such as 8 clients at scale 100. */
public record Point(Parameters values) {
    public static final String CLIENTS = "clients";
    public static final String THREADS = "threads";
    public static final String SCALE = "scale";
    public static final String SCRIPT = "script";
    public static final String RATE = "rate";
    public static final String IDLE = "idle_connections";
    public static final String MOSTLY_IDLE = "mostly_idle_connections";

    /** The dimensions that mean something to a sweep. Any other is the user's own. */
    public static final List<String> KNOWN = List.of(CLIENTS, THREADS, SCALE, SCRIPT, RATE, IDLE, MOSTLY_IDLE);

    public static final List<String> BUILT_IN_SCRIPTS = List.of("tpcb-like", "simple-update", "select-only");

    /** Every combination, with the last dimension changing fastest. */
    public static List<Point> grid(Map<String, List<String>> dimensions) {
        List<Parameters> all = List.of(Parameters.NONE);
        for (Map.Entry<String, List<String>> dimension : dimensions.entrySet()) {
            all = all.stream()
                    .flatMap(others -> dimension.getValue().stream()
                            .map(value -> Parameters.of(Map.of(dimension.getKey(), value))
                                    .over(others)))
                    .toList();
        }
        return all.stream().map(Point::new).toList();
    }

    /** Null where the grid does not say. */
    public @Nullable Integer scale() {
        return values.get(SCALE) == null ? null : count(SCALE);
    }

    public int idleConnections() {
        return count(IDLE);
    }

    public int mostlyIdleConnections() {
        return count(MOSTLY_IDLE);
    }

    public int backgroundConnections() {
        return idleConnections() + mostlyIdleConnections();
    }

    /** The dimensions that are the user's own. */
    public Parameters own() {
        return values.only(name -> !KNOWN.contains(name));
    }

    private int count(String name) {
        return Integer.parseInt(requireNonNullElse(values.get(name), "0"));
    }
}

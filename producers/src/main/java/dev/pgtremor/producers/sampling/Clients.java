package dev.pgtremor.producers.sampling;

import dev.pgtremor.producers.libpq.Database;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The connections that a benchmark opens, for which the sampler must leave room.
 *
 * @param count 0 if it is unknown
 * @param reconnect whether each transaction opens a new one
 * @param database their way in; null if it is unknown
 * @param working whether transactions have begun to complete, so that all clients have their connections
 */
public record Clients(
        int count, boolean reconnect, @Nullable Database database, BooleanSupplier working) {
    /** Those of a benchmark that runs elsewhere. */
    public static final Clients UNKNOWN = new Clients(0, false, null, () -> true);
}

package dev.pgtremor.sinks;

import dev.pgtremor.transport.Backoff;
import reactor.util.retry.Retry;

/**
 * The sinks' former retry policy.
 *
 * @deprecated use {@link Backoff}
 */
@Deprecated
public final class Retries {
    private Retries() {}

    public static Retry forever(String attempt) {
        return Backoff.forever(attempt);
    }
}

package dev.pgtremor.sinks;

import dev.pgtremor.core.Failure;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.util.retry.Retry;

/** How the sinks wait out an outage. */
public final class Retries {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

    private Retries() {}

    public static Retry forever(String attempt) {
        return Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(200))
                .maxBackoff(Duration.ofSeconds(5))
                .doBeforeRetry(signal ->
                        LOG.warn("cannot {}, and will try again: {}", attempt, Failure.reason(signal.failure())));
    }
}

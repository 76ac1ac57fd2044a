package dev.pgtremor.transport;

import dev.pgtremor.core.Failure;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** The one retry policy: wait out an outage for as long as it lasts, with pauses that double up to a limit. */
public final class Backoff {
    private static final Logger LOG = LoggerFactory.getLogger(Backoff.class);

    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);

    /** A try at Kafka costs the start of a client, which the benchmark's machine should not pay more often than this. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(4);

    private Backoff() {}

    /** Retries after every failure. The action completes the log's sentence "cannot ...". */
    public static Retry forever(String action) {
        return retrying(action, error -> true, error -> Duration.ZERO);
    }

    /** Retries after each failure that is {@code retriable}, and no sooner than {@code leastPause} says for it. */
    public static Retry retrying(
            String action, Predicate<Throwable> retriable, Function<Throwable, Duration> leastPause) {
        return Retry.from(failures -> failures.concatMap(signal -> {
            Throwable error = signal.failure();
            if (!retriable.test(error)) {
                return Mono.error(error);
            }
            // Log the 1st, 2nd, 4th... try and then every few minutes, so that a night's outage does not fill the log.
            long tries = signal.totalRetries() + 1;
            if (Long.bitCount(tries) == 1 || tries % 64 == 0) {
                LOG.warn("cannot {}, and will try again: {}", action, Failure.reason(error));
            }
            return Mono.delay(Collections.max(List.of(pauseAfter(tries), leastPause.apply(error))));
        }));
    }

    /** The pause that an HTTP Retry-After header asks for in seconds, up to a limit. Any other value asks for none. */
    public static Duration retryAfter(@Nullable String header, Duration limit) {
        return header != null && header.matches("\\d{1,9}")
                ? Duration.ofSeconds(Math.min(Long.parseLong(header), limit.toSeconds()))
                : Duration.ZERO;
    }

    static Duration pauseAfter(long tries) {
        return Collections.min(List.of(LONGEST_PAUSE, FIRST_PAUSE.multipliedBy(1L << Math.min(10, tries - 1))));
    }
}

package dev.pgtremor.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;

class BackoffTest {
    @Test
    void pausesDoubleUpToTheLimitHoweverLongTheOutage() {
        assertThat(Stream.of(1L, 2L, 3L, 5L, 6L, 64L, Long.MAX_VALUE)
                        .map(tries -> Backoff.pauseAfter(tries).toMillis()))
                .containsExactly(250L, 500L, 1000L, 4000L, 4000L, 4000L, 4000L);
    }

    @Test
    void aRetriableFailureIsTriedAgainAndAnotherIsPassedOn() {
        Iterator<RuntimeException> failures = List.of(
                        new IllegalStateException("away"), new IllegalArgumentException("refused"))
                .iterator();
        Mono<Void> work = Mono.<Void>error(failures::next)
                .retryWhen(Backoff.retrying("work", IllegalStateException.class::isInstance, error -> Duration.ZERO));

        assertThatThrownBy(work::block).hasMessage("refused");
    }

    @ParameterizedTest
    @CsvSource({"2, 2", "9999, 60", "-1, 0", "soon, 0", ", 0", "99999999999999999999, 0"})
    void retryAfterIsReadAsSecondsUpToALimit(String header, long seconds) {
        assertThat(Backoff.retryAfter(header, Duration.ofMinutes(1))).hasSeconds(seconds);
    }
}

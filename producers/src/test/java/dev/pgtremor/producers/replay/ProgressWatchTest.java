package dev.pgtremor.producers.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressWatchTest {
    private final AtomicLong clock = new AtomicLong();

    @Test
    void aPipelineThatAdvancesIsAwaitedFarBeyondTheLimit() {
        Iterator<Long> remaining = List.of(3L, 3L, 2L, 2L, 1L, 0L).iterator();

        ProgressWatch.awaitZero(() -> aMinuteLater(remaining.next()), clock::get);

        assertThat(remaining).isExhausted();
    }

    @Test
    void oneThatHasStoppedIsGivenUp() {
        assertThatThrownBy(() -> ProgressWatch.awaitZero(() -> aMinuteLater(7), clock::get))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("not advanced for 90 s, with 7 records to go");
    }

    private long aMinuteLater(long remaining) {
        clock.addAndGet(Duration.ofMinutes(1).toNanos());
        return remaining;
    }
}

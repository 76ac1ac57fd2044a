package dev.pgtremor.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.cli.console.Console;
import dev.pgtremor.core.Failure;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class ServicesTest {
    @Test
    void aServiceThatFailsEndsTheCommandAndTheOthersAreStopped() {
        Failure failure = Failure.unreachable("Kafka is gone");
        AtomicBoolean cancelled = new AtomicBoolean();

        try (Services services = new Services(new Console(System.in, System.out, System.err))) {
            services.start(Mono.never().doOnCancel(() -> cancelled.set(true)));
            services.start(Mono.error(failure));

            assertThatThrownBy(services::await).isSameAs(failure);
        }

        assertThat(cancelled).isTrue();
    }
}

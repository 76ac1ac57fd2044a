package dev.pgtremor.transport;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;

class BackgroundTest {
    @Test
    void aRepeatedStepOutlivesItsFailuresAndEndsWhenItIsDisposedOf() {
        List<Thread> calls = new CopyOnWriteArrayList<>();
        Disposable loop = Background.every(Duration.ofMillis(1), "test", () -> {
            calls.add(Thread.currentThread());
            throw new IllegalStateException("away");
        });
        await().until(() -> calls.size() >= 3);
        loop.dispose();

        await().until(() -> !calls.get(0).isAlive());
    }
}

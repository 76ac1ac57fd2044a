package dev.pgtremor.sweep.running;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A request to stop the sweep, which any thread may make. It ends whatever the sweep is waiting for. */
public final class Interruption {
    /** Unwinds the sweep's own thread. */
    public static final class Stopped extends RuntimeException {
        Stopped() {
            super("the sweep was interrupted", null, false, false);
        }
    }

    private final CountDownLatch requested = new CountDownLatch(1);
    private volatile Runnable cancel = () -> {};

    public void interrupt() {
        requested.countDown();
        cancel.run();
    }

    boolean happened() {
        return requested.getCount() == 0;
    }

    void check() {
        pause(Duration.ZERO);
    }

    /** Waits so long, unless the sweep is to stop. */
    void pause(Duration time) {
        try {
            if (requested.await(time.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new Stopped();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Stopped();
        }
    }

    /** Does slow work. If the sweep is interrupted meanwhile, {@code canceller} is called to cut it short. */
    <T> T during(Runnable canceller, Supplier<T> work) {
        cancel = canceller;
        try {
            if (happened()) {
                canceller.run();
            }
            return work.get();
        } finally {
            cancel = () -> {};
        }
    }
}

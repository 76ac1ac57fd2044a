package dev.pgtremor.transport;

import dev.pgtremor.core.Failure;
import java.time.Duration;
import org.reactivestreams.Publisher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

/** Starts work that goes on until it is disposed of, and makes sure that its failure is logged. */
public final class Background {
    private static final Logger LOG = LoggerFactory.getLogger(Background.class);

    private Background() {}

    /** Subscribes to a stream that is not meant to fail. The action completes the log's sentence "cannot ...". */
    public static Disposable start(String action, Publisher<?> work) {
        return Flux.from(work).subscribe(null, error -> LOG.error("cannot {} any longer", action, error));
    }

    /** Runs a step after each pause, on a thread of its own. A failure is logged unless it repeats the one before. */
    public static Disposable every(Duration pause, String action, Runnable step) {
        Thread thread = new Thread(() -> {
            String lastFailure = "";
            while (sleep(pause)) {
                try {
                    step.run();
                    lastFailure = "";
                } catch (RuntimeException e) {
                    if (!Failure.reason(e).equals(lastFailure)) {
                        lastFailure = Failure.reason(e);
                        LOG.warn("cannot {}, and will try again: {}", action, lastFailure);
                    }
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread::interrupt;
    }

    /** Returns false if the thread was interrupted, which is how it is told to stop. */
    public static boolean sleep(Duration pause) {
        try {
            Thread.sleep(Math.max(0, pause.toMillis()));
            return true;
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}

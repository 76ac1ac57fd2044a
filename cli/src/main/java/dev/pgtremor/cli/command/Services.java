package dev.pgtremor.cli.command;

import dev.pgtremor.cli.console.Console;
import dev.pgtremor.core.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/**
 * The long-lived subscriptions of a command that runs until a signal stops it. If one of them fails, the command ends with
 * that error, so that the process never looks healthy while a part of it is dead.
 */
public final class Services implements AutoCloseable {
    private final Disposable.Composite running = Disposables.composite();
    private final CompletableFuture<String> stopped = new CompletableFuture<>();

    public Services(Console console) {
        console.onStop(stopped::complete);
    }

    public void start(Mono<?> service) {
        running.add(service.subscribe(null, error -> {
            LoggerFactory.getLogger(Services.class).error("a service has failed", error);
            stopped.completeExceptionally(error);
        }));
    }

    /** Adds work that deals with its own errors, to be stopped with the rest. */
    public void add(Disposable work) {
        running.add(work);
    }

    /** Returns when a signal arrives, or throws the error of a service. */
    public void await() throws InterruptedException {
        try {
            stopped.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Failure failure ? failure : new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        running.dispose();
    }
}

package dev.pgtremor.cli;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Failure;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.infra.LocalStack;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.infra.StackFolder;
import dev.pgtremor.producers.publishing.Backlog;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.sinks.alerts.Recipient;
import dev.pgtremor.transport.KafkaSettings;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** Holds the local stack in this process, wired to the home's archives, until a signal ends it. */
final class ForegroundStack {
    /** How soon an archive is noticed whose run ended without a stack, or was killed. */
    private static final Duration BACKLOG_PERIOD = Duration.ofSeconds(3);

    /** A backlog of usual size is published before the stack calls itself ready. A larger one goes on after. */
    private static final Duration FIRST_BACKLOG = Duration.ofSeconds(3);

    private static final Duration OTHER_STACK_STARTING = Duration.ofMinutes(3);

    private ForegroundStack() {}

    static void hold(Home home, Console console, Consumer<StackAddress> whenReady)
            throws IOException, InterruptedException {
        Settings settings = home.settings();
        List<Recipient> recipients = settings.recipients();
        String grafana = settings.grafana().orElse(null);
        StackFolder folder = home.stack();
        Optional<Closeable> claim = folder.claim();
        while (claim.isEmpty()) {
            if (!Waiting.until(OTHER_STACK_STARTING, () -> folder.ready().isPresent() || !folder.claimed())) {
                throw Failure.unreachable(
                        "another stack holds " + folder.root() + " and does not get ready; 'pgtremor down' ends it");
            }
            if (folder.ready().isPresent()) {
                console.note("this home's stack is up already");
                folder.ready().ifPresent(whenReady);
                return;
            }
            claim = folder.claim();
        }
        CountDownLatch stop = new CountDownLatch(1);
        console.onStop(name -> stop.countDown());
        Logs.toFile(folder.log());
        try (Closeable claimed = claim.get();
                LocalStack stack = new LocalStack(folder)) {
            whenReady.accept(stack.start(
                    Influxd.find(settings.influxd(), home.tools()),
                    settings.kafkaPort(),
                    settings.influxdbPort(),
                    settings.pagePort(),
                    (kafka, page) -> serve(home, recipients, kafka, new Links(grafana, page))));
            stop.await();
        }
    }

    private static AutoCloseable serve(Home home, List<Recipient> recipients, KafkaSettings kafka, Links links) {
        Disposable.Composite running = Disposables.composite();
        // Before the backlog, since a new receiver hears only of what is published after it was set up.
        running.add(home.alert(recipients, kafka, links, "local"));
        running.add(publishBacklog(Backlog.open(home.archives(), kafka)));
        return running::dispose;
    }

    private static Disposable publishBacklog(Backlog backlog) {
        Mono<Void> first = backlog.publish().cache();
        Disposable watching = first.thenMany(
                        Mono.delay(BACKLOG_PERIOD).then(backlog.publish()).repeat())
                .subscribe();
        first.timeout(FIRST_BACKLOG, Mono.empty()).block();
        return watching;
    }
}

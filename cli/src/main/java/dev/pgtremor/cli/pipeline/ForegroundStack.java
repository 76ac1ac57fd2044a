package dev.pgtremor.cli.pipeline;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Services;
import dev.pgtremor.cli.console.Console;
import dev.pgtremor.cli.console.Logs;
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
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Holds the local stack in this process, wired to the home's archives, until a signal ends it. */
final class ForegroundStack {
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
        Services services = new Services(console);
        Logs.toFile(folder.log());
        try (Closeable claimed = claim.get();
                LocalStack stack = new LocalStack(folder, new HomeRuns(home.archives()))) {
            whenReady.accept(stack.start(
                    Influxd.find(settings.influxd(), home.tools()),
                    settings.kafkaPort(),
                    settings.influxdbPort(),
                    settings.pagePort(),
                    (kafka, page) -> {
                        // The alert sinks start first, since a new receiver hears only of what is published after that.
                        services.start(home.alertSinks(recipients, kafka, new Links(grafana, page), "local"));
                        services.add(Backlog.open(home.archives(), kafka).watch());
                        return services;
                    }));
            services.await();
        }
    }
}

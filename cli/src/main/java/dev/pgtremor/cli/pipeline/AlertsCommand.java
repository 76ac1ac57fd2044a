package dev.pgtremor.cli.pipeline;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Failure;
import dev.pgtremor.sinks.alerts.Courier;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
        name = "alerts",
        description = "Works with the alert receivers in config.yaml.",
        subcommands = AlertsCommand.Test.class)
public final class AlertsCommand {
    private AlertsCommand() {}

    /** The JSON for one receiver. */
    record Delivery(
            String name, boolean delivered, @Nullable String problem) {}

    @Command(name = "test", description = "Sends a test alert to each receiver. Exits with 4 if any does not take it.")
    static final class Test extends Subcommand {
        @Override
        public Integer call() {
            Settings settings = loadHome().settings();
            if (settings.recipients().isEmpty()) {
                throw Failure.badInput("there are no receivers; list them under 'alerts:' in "
                        + settings.home().resolve("config.yaml"));
            }
            List<Delivery> deliveries = settings.recipients().stream()
                    .map(recipient -> {
                        Optional<String> problem = new Courier(recipient).test(Instant.now());
                        return new Delivery(recipient.name(), problem.isEmpty(), problem.orElse(null));
                    })
                    .toList();
            print(
                    Map.of("receivers", deliveries),
                    () -> deliveries.stream()
                            .map(delivery -> delivery.name() + ": "
                                    + (delivery.delivered() ? "delivered" : "failed: " + delivery.problem()) + "\n")
                            .collect(joining()));
            return deliveries.stream().allMatch(Delivery::delivered) ? ExitStatus.DONE : ExitStatus.UNREACHABLE;
        }
    }
}

package dev.pgtremor.cli.recording;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.core.Failure;
import dev.pgtremor.sinks.alerts.Recipient;
import java.util.List;
import picocli.CommandLine.Option;

/** Whether a command alerts the receivers itself. */
public final class NotifyOption {
    @Option(
            names = "--notify",
            description =
                    "When the benchmarks are over, send their alerts straight to the receivers in config.yaml. It needs no stack.")
    private boolean wanted;

    boolean wanted() {
        return wanted;
    }

    /** Call it before any benchmark starts, so that a mistake among the receivers is named then. */
    public Notifier read(Home home) {
        List<Recipient> recipients = wanted ? home.settings().recipients() : List.of();
        if (wanted && recipients.isEmpty()) {
            throw Failure.badInput("--notify needs receivers; list them under 'alerts:' in "
                    + home.settings().home().resolve("config.yaml"));
        }
        return new Notifier(home, recipients);
    }
}

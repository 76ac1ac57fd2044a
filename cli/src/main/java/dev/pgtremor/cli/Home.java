package dev.pgtremor.cli;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.infra.DetachedStack;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.infra.StackFolder;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.inputs.ImportOptions;
import dev.pgtremor.producers.inputs.PastRuns;
import dev.pgtremor.producers.joining.Inbox;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.sinks.alerts.AlertSink;
import dev.pgtremor.sinks.alerts.Recipient;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.KafkaSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** The modules' views of one home, wired from its settings. */
record Home(Settings settings, Map<String, String> environment, Consumer<String> notes) {
    Home(Map<String, String> environment, Consumer<String> notes) {
        this(new Settings(environment), environment, notes);
    }

    /** Makes the home, private to its owner, for a command that will write to it. */
    Home created() {
        Folders.createPrivate(settings.home());
        return this;
    }

    ArchiveStore archives() {
        return new ArchiveStore(settings.home());
    }

    StackFolder stack() {
        return new StackFolder(settings.home().resolve("stack"));
    }

    ToolCache tools() {
        return new ToolCache(settings.toolCache(), notes);
    }

    /** The remote pipeline, if the settings name one; else the local stack, if it is ready. */
    Optional<KafkaSettings> pipeline() {
        return settings.remotePipeline()
                .or(() -> stack().ready().map(StackAddress::kafka).map(KafkaSettings::new));
    }

    /** The InfluxDB that the settings name. */
    Influx influx() {
        return new Influx(
                settings.influxdb().toString(), settings.influxdbCredentials().orElse(null));
    }

    /** The way to the run of a name, which a flag gave. */
    Inbox inbox(String flag, String name) {
        return Inbox.open(requirePipeline(flag), LabelOptions.checked(flag, name));
    }

    KafkaSettings requirePipeline(String what) {
        return pipeline()
                .orElseThrow(
                        () -> Failure.unreachable(
                                what
                                        + " needs the pipeline, and no stack is up; 'pgtremor up --detach' starts one, and PGTREMOR_KAFKA names another"));
    }

    PastRuns pastRuns(Labels labels, @Nullable String pauseFloorFlag, TableOptions tables, double skipS) {
        return new PastRuns(
                archives(), new ImportOptions(labels, settings.pauseFloorMs(pauseFloorFlag), 0), tables, skipS);
    }

    /** Where things can be seen. With a guess, Grafana is taken to be where docker-compose.yml puts it. */
    Links links(boolean guessGrafana) {
        return new Links(
                settings.grafana().orElse(guessGrafana ? "http://127.0.0.1:3000" : null),
                settings.remoteKafka().isPresent()
                        ? null
                        : stack().ready().map(StackAddress::page).orElse(null));
    }

    /** Starts an alert sink for each receiver. */
    Disposable alert(List<Recipient> recipients, KafkaSettings kafka, Links links, String member) {
        return Disposables.composite(recipients.stream()
                .map(recipient -> new AlertSink(
                                kafka, recipient, settings.home().resolve("alerts"), links::of)
                        .run(member)
                        .subscribe())
                .toList());
    }

    /** The local stack, started in the background unless it runs already. */
    StackAddress upDetached() throws IOException {
        settings.recipients(); // a mistake there is named even if the stack runs already
        Optional<StackAddress> running = stack().ready();
        if (running.isPresent()) {
            return running.get();
        }
        // Here, so that the user sees the note about fetching it.
        Path influxd = Influxd.find(settings.influxd(), tools());
        ProcessBuilder up = new ProcessBuilder(System.getProperty("pgtremor.launcher"), "up")
                .directory(created().settings.home().toFile());
        // Only differences are set, because Java would spoil a value that is not in the locale's encoding.
        up.environment().keySet().retainAll(environment.keySet());
        environment.forEach((name, value) -> {
            if (!value.equals(up.environment().get(name))) {
                up.environment().put(name, value);
            }
        });
        up.environment()
                .putAll(Map.of(
                        "PGTREMOR_HOME",
                        settings.home().toString(),
                        "PGTREMOR_INFLUXD",
                        influxd.toAbsolutePath().toString()));
        return DetachedStack.start(stack(), up);
    }
}

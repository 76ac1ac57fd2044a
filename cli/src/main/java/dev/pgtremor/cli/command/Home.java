package dev.pgtremor.cli.command;

import dev.pgtremor.cli.console.Console;
import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.infra.DetachedStack;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.infra.StackFolder;
import dev.pgtremor.producers.archive.Annotations;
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
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One home, with the other modules' classes wired from its settings.
 *
 * @param notes is given remarks for the user, such as that a program is being fetched
 */
public record Home(
        Settings settings, Map<String, String> environment, InputStream standardInput, Consumer<String> notes) {
    public Home(Map<String, String> environment, Console console) {
        this(new Settings(environment), environment, console.in(), console::note);
    }

    /** Makes the home, private to its owner, for a command that will write to it. */
    public Home created() {
        Folders.createPrivate(settings.home());
        return this;
    }

    public ArchiveStore archives() {
        return new ArchiveStore(settings.home());
    }

    /** The runs' exclusions, notes and file names, as they are now. */
    public Annotations annotations() {
        return archives().annotations(warning -> notes.accept("warning: " + warning.describe()));
    }

    public StackFolder stack() {
        return new StackFolder(settings.home().resolve("stack"));
    }

    public ToolCache tools() {
        return new ToolCache(settings.toolCache(), notes);
    }

    /** The remote pipeline, if the settings name one; else the local stack, if it is ready. */
    public Optional<KafkaSettings> pipeline() {
        return settings.remotePipeline()
                .or(() -> stack().ready().map(StackAddress::kafka).map(KafkaSettings::new));
    }

    /** The InfluxDB that the settings name. */
    public Influx influx() {
        return new Influx(
                settings.influxdb().toString(), settings.influxdbCredentials().orElse(null));
    }

    /** The inbox of the run with this name. The flag is for error messages. */
    public Inbox inbox(String flag, String name) {
        return Inbox.open(requirePipeline(flag), LabelOptions.checked(flag, name));
    }

    public KafkaSettings requirePipeline(String what) {
        return pipeline()
                .orElseThrow(
                        () -> Failure.unreachable(
                                what
                                        + " needs the pipeline, and no stack is up; 'pgtremor up --detach' starts one, and PGTREMOR_KAFKA names another"));
    }

    /** A reader of inputs with the default options. */
    public PastRuns pastRuns() {
        return pastRuns(Labels.NONE, null, TableOptions.USUAL, 0);
    }

    /** An experiment as the fluctuation job would know it, from the archives. */
    public Experiment experiment(String name) {
        Experiment experiment = new Experiment(name);
        pastRuns().addExperiment(name).reports().forEach(report -> experiment.accept(report.result()));
        archives().exclusions().all().forEach(experiment::accept);
        return experiment;
    }

    public PastRuns pastRuns(Labels labels, @Nullable String pauseFloorFlag, TableOptions tables, double skipS) {
        return new PastRuns(
                        archives(), new ImportOptions(labels, settings.pauseFloorMs(pauseFloorFlag), 0), tables, skipS)
                .readingFrom(standardInput);
    }

    /** Links to the page and to Grafana. With a guess, Grafana is taken to be where docker-compose.yml puts it. */
    public Links links(boolean guessGrafana) {
        return new Links(
                settings.grafana().orElse(guessGrafana ? "http://127.0.0.1:3000" : null),
                settings.remoteKafka().isPresent()
                        ? null
                        : stack().ready().map(StackAddress::page).orElse(null));
    }

    /** Runs an alert sink for each receiver, for as long as it is subscribed to. */
    public Mono<Void> alertSinks(List<Recipient> recipients, KafkaSettings kafka, Links links, String member) {
        return Mono.when(recipients.stream()
                .map(recipient -> new AlertSink(kafka, recipient, settings.alertLedgers(), links::of).run(member))
                .toList());
    }

    /** The local stack, started in the background unless it runs already. */
    public StackAddress upDetached() throws IOException {
        settings.recipients(); // a mistake there is named even if the stack runs already
        Optional<StackAddress> running = stack().ready();
        if (running.isPresent()) {
            return running.get();
        }
        // Here, so that the user sees the note about fetching it.
        Path influxd = Influxd.find(settings.influxd(), tools());
        ProcessBuilder up = new ProcessBuilder(System.getProperty("pgtremor.launcher"), "up")
                .directory(created().settings.home().toFile());
        up.environment().clear();
        up.environment().putAll(environment);
        up.environment().put("PGTREMOR_HOME", settings.home().toString());
        up.environment().put("PGTREMOR_INFLUXD", influxd.toAbsolutePath().toString());
        return DetachedStack.start(stack(), up);
    }
}

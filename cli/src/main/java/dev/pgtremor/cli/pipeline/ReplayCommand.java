package dev.pgtremor.cli.pipeline;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.LabelOptions;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.command.TableFlags;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.console.ProgressBar;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.producers.inputs.ImportOptions;
import dev.pgtremor.producers.replay.Importer;
import dev.pgtremor.producers.replay.PacedReplay;
import dev.pgtremor.producers.replay.Publication;
import dev.pgtremor.producers.replay.Replay;
import dev.pgtremor.producers.replay.ReplayInputs;
import dev.pgtremor.sweep.yaml.RawValue;
import dev.pgtremor.transport.KafkaSettings;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description =
                "Sends archives, logs or tables through the pipeline. Labels apply to logs and tables; an archive has its own.")
public final class ReplayCommand extends Subcommand {
    /** Of many runs, the text names only the last ones. */
    private static final int MOST_LISTED = 20;

    @Mixin
    private LabelOptions labels;

    @Mixin
    private TableFlags tables;

    @Option(
            names = "--speed",
            paramLabel = "N",
            description =
                    "Play each as a new run that happens now, N times as fast. Default: at once, under its own times.")
    private @Nullable String speed;

    @Option(names = "--notify", description = "Alert the receivers of what is found.")
    private boolean notify;

    @CommandLine.Parameters(paramLabel = "INPUT", arity = "1..*", description = "As for analyze.")
    private List<String> inputs = List.of();

    /** The JSON for one run. */
    record Replayed(
            String id,
            long events,
            long fromMs,
            long toMs,
            @Nullable String grafana,
            @Nullable String page) {}

    @Override
    public Integer call() {
        double pace = speed == null ? 0 : new RawValue(speed, "--speed").number();
        if (speed != null && pace == 0) {
            throw Failure.badInput("--speed must be above 0; leave it out for full speed");
        }
        Home home = loadHome().created();
        KafkaSettings kafka = home.requirePipeline("replay");
        List<Warning> warnings = new ArrayList<>();
        ReplayInputs read = new ReplayInputs(
                home.archives(),
                new ImportOptions(labels.labels(), home.settings().pauseFloorMs(null), System.currentTimeMillis()),
                tables.options(List.of(), null),
                warnings::add);
        Replay replay = new Replay(home.archives(), kafka, !notify);
        // The stack would otherwise publish each archive as soon as it is imported.
        try (Closeable turn = home.archives().holdBacklog();
                Publication atOnce = new Publication(replay, System.currentTimeMillis())) {
            read.readingFrom(console().in())
                    .telling(pace == 0 ? atOnce::add : run -> {})
                    .addAll(inputs);
            console().warn(warnings);
            if (!read.runs().isEmpty()) {
                List<Importer.Imported> sent = send(home, kafka, read.runs(), pace, atOnce);
                console().note("waiting for the jobs and InfluxDB");
                replay.awaitStored();
                show(sent, home.links(true), warnings);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!read.problems().isEmpty() || read.runs().isEmpty()) {
            throw Failure.badInput(
                    read.problems().isEmpty() ? "there was no run to replay" : String.join("\n", read.problems()));
        }
        return ExitStatus.DONE;
    }

    private List<Importer.Imported> send(
            Home home, KafkaSettings kafka, List<Importer.Imported> runs, double pace, Publication atOnce) {
        List<Importer.Imported> sent = runs;
        long events = runs.stream().mapToLong(Importer.Imported::events).sum();
        try (ProgressBar bar = new ProgressBar(console())) {
            if (pace == 0) {
                atOnce.finish(done -> bar.showEvents(done, events));
            } else {
                PacedReplay paced =
                        new PacedReplay(home.archives(), kafka, !notify, Clock.systemUTC(), console()::note);
                AtomicLong played = new AtomicLong();
                sent = runs.stream()
                        .map(run -> paced.play(
                                run,
                                pace,
                                id -> bar.println("pgtremor: playing " + run.run() + " as "
                                        + requireNonNullElse(home.links(true).onPage(id), id)),
                                () -> bar.showEvents(played.incrementAndGet(), events)))
                        .toList();
            }
        }
        return sent;
    }

    private void show(List<Importer.Imported> runs, Links links, List<Warning> warnings) {
        List<Replayed> replayed = runs.stream()
                .map(run -> new Replayed(
                        run.run(),
                        run.events(),
                        run.fromMs(),
                        run.toMs(),
                        links.inGrafana(run.run(), run.fromMs() - 1000, run.toMs() + 1000),
                        links.onPage(run.run())))
                .toList();
        print(
                Map.of("runs", replayed, "warnings", warnings),
                () -> "replayed " + Figures.count(runs.size(), "run") + "\n"
                        + replayed.stream()
                                .skip(Math.max(0, runs.size() - MOST_LISTED))
                                .flatMap(run -> Stream.of(run.page(), run.grafana()))
                                .filter(Objects::nonNull)
                                .map(link -> link + "\n")
                                .collect(joining()));
    }
}

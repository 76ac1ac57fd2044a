package dev.pgtremor.cli.recording;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.sinks.alerts.DirectSender;
import dev.pgtremor.sinks.alerts.Notice;
import dev.pgtremor.sinks.alerts.Recipient;
import dev.pgtremor.transport.KafkaSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Sends the alerts of a command's runs. It waits until the benchmarks are over, so that sending disturbs none of them.
 *
 * <p>The local stack shares the receivers' ledgers with it, and may alert of the runs live. Runs that are published later
 * are old news. A remote pipeline has ledgers of its own, so there the runs are quiet from the start.
 *
 * @param recipients none without {@code --notify}
 */
public record Notifier(Home home, List<Recipient> recipients) {
    /** The candidate of a verdict. */
    public record Subject(String experiment, String variant) {}

    /** A recorder whose pipeline will not repeat the alerts. */
    public Recorder recorder(Terminal terminal) {
        // A wrong address or a missing secret is to be named now, and not in mid-run.
        Optional<KafkaSettings> remote = home.settings().remotePipeline();
        Supplier<Optional<KafkaSettings>> pipeline = () -> remote.or(home::pipeline);
        return remote.isPresent() && !recipients.isEmpty()
                ? Recorder.quiet(home.archives(), pipeline, terminal, Clock.systemUTC())
                : new Recorder(home.archives(), pipeline, terminal, Clock.systemUTC());
    }

    /**
     * Sends the alerts, or says that they wait. A receiver that fails is a warning, and leaves the exit status alone.
     *
     * @param runs is asked only with {@code --notify}
     * @param verdicts the command's own comparisons
     * @param notes is given a line for each receiver
     */
    public void finish(Supplier<List<RunReport>> runs, Map<Subject, Comparison> verdicts, Consumer<String> notes) {
        if (recipients.isEmpty()) {
            if (home.settings().hasRecipients() && home.pipeline().isEmpty()) {
                notes.accept("any alerts wait for the next 'pgtremor up'; --notify sends them without a stack");
            }
            return;
        }
        List<RunReport> reports = runs.get();
        List<Notice> notices = new ArrayList<>();
        reports.stream()
                .collect(Collectors.groupingBy(
                        report -> report.result().experiment(), TreeMap::new, Collectors.toList()))
                .forEach((name, own) -> notices.add(
                        Notice.of(own, home.experiment(name), verdictsIn(name, verdicts), System.currentTimeMillis())));
        Links links = home.links(false);
        List<DirectSender> senders = recipients.stream()
                .map(recipient ->
                        new DirectSender(recipient, home.settings().alertLedgers(), links::of, Clock.systemUTC()))
                .toList();
        try {
            for (DirectSender sender : senders) {
                for (Notice notice : notices) {
                    sender.enqueue(notice);
                }
            }
            reports.forEach(
                    report -> home.archives().markOldNews(report.result().id()));
        } catch (IOException | UncheckedIOException e) {
            notes.accept("warning: cannot write to the alerts' outbox (" + Failure.reason(e)
                    + "); the next 'pgtremor up' sends what is missing");
        }
        // Side by side, so that a receiver that is away delays no other.
        Flux.range(0, senders.size())
                .flatMapSequential(i -> Mono.fromCallable(
                                () -> describe(recipients.get(i), senders.get(i).deliver()))
                        .subscribeOn(Schedulers.boundedElastic()))
                .toIterable()
                .forEach(notes);
    }

    private static Map<String, Comparison> verdictsIn(String experiment, Map<Subject, Comparison> verdicts) {
        return verdicts.entrySet().stream()
                .filter(verdict -> verdict.getKey().experiment().equals(experiment))
                .collect(Collectors.toMap(verdict -> verdict.getKey().variant(), Map.Entry::getValue));
    }

    private static String describe(Recipient recipient, DirectSender.Delivery delivery) {
        String sent = delivery.sent() == 0
                ? "no new alerts for "
                : "sent " + Figures.count(delivery.sent(), "alert") + " to ";
        return delivery.problem() == null
                ? sent + recipient.name()
                : "warning: cannot alert " + recipient.name() + " (" + delivery.problem()
                        + "); its alerts are kept, and the next --notify or 'pgtremor up' sends them";
    }
}

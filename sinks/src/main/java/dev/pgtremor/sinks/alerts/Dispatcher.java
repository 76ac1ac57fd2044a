package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.sinks.SinkMetrics;
import dev.pgtremor.transport.Rejection;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Decides what one receiver hears of each batch of findings, and sees it delivered. Batches come one at a time. */
final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    /** More episodes than this within the window are a storm. */
    private static final int STORM = 5;

    private static final Duration STORM_WINDOW = Duration.ofMinutes(1);

    /** Well within Alertmanager's usual resolve_timeout of five minutes. */
    private static final Duration REMINDER = Duration.ofMinutes(1);

    private final Recipient recipient;
    private final Courier courier;
    private final LedgerFile file;
    private final Function<Finding, @Nullable String> links;
    private final Clock clock;
    private final Duration stormPause;
    private final Deque<Long> recentMs = new ArrayDeque<>();
    private final SinkMetrics metrics;
    private final long createdMs;
    private Ledger ledger;
    private long remindedMs;
    private volatile Duration pauseAfterwards = Duration.ZERO;

    /**
     * A finding as it came from the topic.
     *
     * @param quiet it follows from a replay
     */
    record Arrival(Finding finding, boolean quiet, long publishedMs) {}

    /** What Kafka knows of the receiver's consumer group. It is asked only when there is no ledger to read. */
    interface History {
        /** Whether the group has ever committed. If not, the receiver is new. */
        boolean exists();

        /** Hands on the findings that the group is done with, in their order. */
        void forEachDone(Consumer<Arrival> action);
    }

    /** In a storm it rests for the pause after each digest, while the next one gathers in Kafka. */
    Dispatcher(
            Recipient recipient,
            LedgerFile file,
            Function<Finding, @Nullable String> links,
            Clock clock,
            Duration stormPause) {
        this.recipient = recipient;
        this.file = file;
        this.links = links;
        this.clock = clock;
        this.stormPause = stormPause;
        courier = new Courier(recipient);
        metrics = new SinkMetrics("alerts." + recipient.name());
        createdMs = clock.millis();
        ledger = new Ledger(createdMs);
    }

    /**
     * Loads the ledger, before the findings that are not yet committed are read, or read again. A ledger that is lost is
     * rebuilt from the committed ones, so that pending alerts still go out, and those that are firing still get their end.
     */
    void resume(History history) {
        ledger = file.load().orElseGet(() -> {
            boolean lost = file.exists() || history.exists();
            Ledger begun = new Ledger(lost ? 0 : createdMs);
            if (lost) {
                history.forEachDone(arrival -> begun.accept(arrival, recipient, clock.millis()));
            }
            file.save(begun);
            return begun;
        });
    }

    SinkMetrics metrics() {
        return metrics;
    }

    /** Completes once the batch, and before it any notice in the outbox, is delivered and noted. Emits what the receiver refused. */
    Flux<Rejection> dispatch(List<Arrival> batch) {
        if (batch.isEmpty() && !remindersDue() && file.outbox().files().isEmpty()) {
            return Flux.empty();
        }
        return file.locked(() -> tell(batch))
                .concatWith(Mono.defer(() -> Mono.delay(pauseAfterwards)).then(Mono.empty()));
    }

    /** Whether so many episodes within the window, with these alerts to send now, call for a digest. */
    static boolean isStorm(long episodes, List<Alert> alerts) {
        return episodes > STORM || alerts.size() > 2 * STORM;
    }

    private Flux<Rejection> tell(List<Arrival> batch) {
        long nowMs = clock.millis();
        Channel channel = recipient.channel();
        ledger = file.loadIfChanged().orElse(ledger);
        List<Path> notices = file.outbox().files();
        List<Alert> direct = new ArrayList<>();
        for (Path notice : notices) {
            file.outbox()
                    .read(notice)
                    .map(ledger::findingsOf)
                    .orElse(List.of())
                    .forEach(finding -> direct.addAll(ledger.acceptDirect(finding, recipient, nowMs)));
        }
        List<Alert> alerts = new ArrayList<>();
        batch.forEach(arrival -> alerts.addAll(ledger.accept(arrival, recipient, nowMs)));
        boolean storm = !channel.stateful()
                && storm(Stream.concat(direct.stream(), alerts.stream()).toList(), nowMs);
        if (remindersDue()) {
            alerts.addAll(ledger.reminders());
            remindedMs = nowMs;
        }
        List<Supplier<JsonNode>> bodies =
                new ArrayList<>(Requests.of(direct, channel.withoutReminders(), storm, links, clock));
        bodies.addAll(Requests.of(alerts, channel, storm, links, clock));
        pauseAfterwards = bodies.isEmpty() ? Duration.ZERO : storm ? stormPause : channel.pace();
        Mono<Rejection> save = Mono.<Rejection>fromRunnable(() -> {
                    ledger.forgetOld(nowMs);
                    file.save(ledger);
                    notices.forEach(file.outbox()::remove);
                })
                .subscribeOn(Schedulers.boundedElastic());
        return Flux.fromIterable(bodies)
                .index()
                .concatMap(body -> Mono.delay(body.getT1() == 0 ? Duration.ZERO : channel.pace())
                        .then(send(body.getT2())))
                .concatWith(save);
    }

    private boolean remindersDue() {
        return recipient.channel().stateful() && clock.millis() - remindedMs >= REMINDER.toMillis();
    }

    private Mono<Rejection> send(Supplier<JsonNode> body) {
        return courier.deliver(body, metrics)
                .doOnNext(reason -> LOG.warn("{} refused an alert: {}", recipient, reason))
                .map(reason -> new Rejection(
                        "alerts to " + recipient.name(), reason, body.get().toString()));
    }

    private boolean storm(List<Alert> alerts, long nowMs) {
        alerts.stream().filter(Alert::firing).forEach(alert -> recentMs.add(nowMs));
        recentMs.removeIf(timeMs -> timeMs < nowMs - STORM_WINDOW.toMillis());
        return isStorm(recentMs.size(), alerts);
    }
}

package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.transport.Rejection;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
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

    private static final int MOST_IN_A_REQUEST = 500;

    private final Recipient recipient;
    private final Courier courier;
    private final LedgerFile file;
    private final Function<Finding, @Nullable String> links;
    private final Clock clock;
    private final Duration stormPause;
    private final Deque<Long> recentMs = new ArrayDeque<>();
    private Ledger ledger;
    private long remindedMs;

    /**
     * A finding as it came from the topic.
     *
     * @param quiet it follows from a replay
     */
    record Arrival(Finding finding, boolean quiet, long publishedMs) {}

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
        ledger = file.load(clock.millis());
    }

    /** Forgets what was noted and not yet delivered, before those findings are read again. */
    void rewind() {
        ledger = file.load(clock.millis());
    }

    /** Completes once the batch is delivered and noted. Emits what the receiver refused. */
    Flux<Rejection> dispatch(List<Arrival> batch) {
        long nowMs = clock.millis();
        List<Alert> alerts = new ArrayList<>();
        batch.forEach(arrival -> alerts.addAll(ledger.accept(
                arrival.finding(),
                !arrival.quiet() && recipient.wants(arrival.finding()),
                arrival.publishedMs(),
                nowMs)));
        boolean storm = !recipient.channel().stateful() && storm(alerts, nowMs);
        if (recipient.channel().stateful() && nowMs - remindedMs >= REMINDER.toMillis()) {
            alerts.addAll(ledger.firing());
            remindedMs = nowMs;
        }
        if (alerts.isEmpty() && batch.isEmpty()) {
            return Flux.empty();
        }
        Mono<Rejection> note = Mono.<Rejection>fromRunnable(() -> {
                    ledger.forgetOld(nowMs);
                    file.save(ledger);
                })
                .subscribeOn(Schedulers.boundedElastic());
        Duration pace = recipient.channel().pace();
        Duration pauseAfterwards = alerts.isEmpty() ? Duration.ZERO : storm ? stormPause : pace;
        return Flux.fromIterable(alerts)
                .map(alert -> alert.linked(links.apply(alert.finding())))
                .buffer(MOST_IN_A_REQUEST)
                .concatMapIterable(some -> recipient.channel().bodies(some, storm, clock.instant()))
                .index()
                .concatMap(body ->
                        Mono.delay(body.getT1() == 0 ? Duration.ZERO : pace).then(send(body.getT2())))
                .concatWith(note)
                .concatWith(Mono.delay(pauseAfterwards).then(Mono.empty()));
    }

    private Mono<Rejection> send(JsonNode body) {
        return courier.deliver(body)
                .doOnNext(reason -> LOG.warn("{} refused an alert: {}", recipient, reason))
                .map(reason -> new Rejection("alerts to " + recipient.name(), reason, body.toString()));
    }

    private boolean storm(List<Alert> alerts, long nowMs) {
        alerts.stream().filter(Alert::firing).forEach(alert -> recentMs.add(nowMs));
        recentMs.removeIf(timeMs -> timeMs < nowMs - STORM_WINDOW.toMillis());
        return recentMs.size() > STORM || alerts.size() > 2 * STORM;
    }
}

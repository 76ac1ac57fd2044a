package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.transport.Background;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Tells one receiver of a command's notices, without the pipeline.
 *
 * <p>A notice stays in the receiver's outbox until it is delivered, by this command, by a later one or by the stack. All
 * of them keep one ledger, so none repeats another. An alert comes twice only if the receiver fails between the
 * requests of one finding or one digest, or if its answer is lost.
 */
public final class DirectSender {
    /** How long a command waits for another process that is telling the same receiver. */
    private static final Duration TIME_FOR_THE_LOCK = Duration.ofSeconds(10);

    private final Recipient recipient;
    private final LedgerFile file;
    private final Function<Finding, @Nullable String> links;
    private final Clock clock;
    private @Nullable Courier courier;
    private int sent;

    /**
     * How it went.
     *
     * @param sent the alerts that began or ended
     * @param problem why others still wait in the outbox; null if none does
     */
    public record Delivery(int sent, @Nullable String problem) {}

    /** The folder is the one in which the home's {@link AlertSink} keeps its ledger. */
    public DirectSender(Recipient recipient, Path folder, Function<Finding, @Nullable String> links, Clock clock) {
        this.recipient = recipient;
        this.links = links;
        this.clock = clock;
        file = LedgerFile.of(recipient, folder);
    }

    /** Once this returns, the notice cannot be lost. */
    public void enqueue(Notice notice) throws IOException {
        file.outbox().add(notice);
    }

    /** Sends all that is in the outbox. It gives up within a minute on a receiver that is away. */
    public Delivery deliver() {
        Runnable unlock = Mono.defer(() -> Mono.justOrEmpty(file.tryLock()))
                .repeatWhenEmpty(tries -> tries.delayElements(LedgerFile.LOCK_TRIED_EVERY)
                        .take(TIME_FOR_THE_LOCK.dividedBy(LedgerFile.LOCK_TRIED_EVERY)))
                .block();
        if (unlock == null) {
            return new Delivery(0, "the stack or another command is still busy with this receiver");
        }
        try {
            sent = 0;
            String problem = emptyTheOutbox();
            return new Delivery(sent, problem);
        } finally {
            unlock.run();
        }
    }

    /** A notice that is refused may be refused for its content, so the later ones are still tried. */
    private @Nullable String emptyTheOutbox() {
        String problem = null;
        for (Path waiting : file.outbox().files()) {
            Optional<Notice> notice = file.outbox().read(waiting);
            Optional<Courier.Undelivered> failure = notice.flatMap(this::tell);
            if (failure.isPresent()) {
                problem = failure.get().getMessage();
                if (failure.get().retriable) {
                    break;
                }
            } else if (notice.isPresent()) {
                file.outbox().remove(waiting);
            } else {
                problem = waiting + " is damaged";
            }
        }
        return problem;
    }

    /** The ledger is saved after each finding, so that a failure halfway repeats none of those before it. */
    private Optional<Courier.Undelivered> tell(Notice notice) {
        long nowMs = clock.millis();
        Ledger ledger = file.load().orElseGet(() -> new Ledger(file.exists() ? 0 : nowMs));
        ledger.forgetOld(nowMs);
        List<Finding> findings = ledger.findingsOf(notice);
        List<Alert> all = note(findings, ledger.copy(), nowMs);
        boolean digest = recipient.channel().stateful()
                || Dispatcher.isStorm(all.stream().filter(Alert::firing).count(), all);
        for (List<Finding> batch :
                digest ? List.of(findings) : findings.stream().map(List::of).toList()) {
            List<Alert> alerts = note(batch, ledger, nowMs);
            for (Supplier<JsonNode> body :
                    Requests.of(alerts, recipient.channel().withoutReminders(), digest, links, clock)) {
                Optional<Courier.Undelivered> failure = send(body);
                if (failure.isPresent()) {
                    return failure;
                }
            }
            if (!alerts.isEmpty()) {
                sent += alerts.size();
                file.save(ledger);
            }
        }
        file.save(ledger);
        return Optional.empty();
    }

    private List<Alert> note(List<Finding> findings, Ledger ledger, long nowMs) {
        List<Alert> alerts = new ArrayList<>();
        findings.forEach(finding -> alerts.addAll(ledger.acceptDirect(finding, recipient, nowMs)));
        return alerts;
    }

    /** The HTTP client takes memory and time, so it is made only if there is something to send. */
    private Optional<Courier.Undelivered> send(Supplier<JsonNode> body) {
        if (courier == null) {
            courier = new Courier(recipient);
        } else {
            Background.sleep(recipient.channel().pace());
        }
        return courier.deliverBriefly(body);
    }
}

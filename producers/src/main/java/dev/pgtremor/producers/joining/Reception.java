package dev.pgtremor.producers.joining;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.time.Clock;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * The writer's side of {@code run --name}: it accepts the clients that join, and turns their messages and an agent's into
 * the run's events. Only the writing thread uses it.
 */
public final class Reception {
    /** An agent that has missed this many milliseconds of samples is gone, and our own sampler stands in again. */
    private static final long AGENT_GONE_MS = 5000;

    /** The run that is being written. */
    public interface Run {
        void add(long timeMs, String source, Payload data);

        /** The epoch time at which its clock started, once that is known. */
        Optional<Long> zeroMs();
    }

    private final Inbox inbox;
    private final Run run;
    private final Clock clock;
    private final Consumer<String> notes;
    private final String id;
    private final Combiner combiner;
    private final Sinks.Many<Letter> answers = Sinks.many().multicast().directBestEffort();
    private final Map<String, JoinedClient> clients = new LinkedHashMap<>();
    private final Set<Payload> described = new HashSet<>();
    private String agent = "";
    private ClockSkew agentsSkew = new ClockSkew();
    private long agentsSeq;
    private long agentHeardMs;
    private long agentsServerMs;
    private boolean ownEnded;

    public Reception(Inbox inbox, double periodS, Run run, Clock clock, Consumer<String> notes) {
        this.inbox = inbox;
        this.run = run;
        this.clock = clock;
        this.notes = notes;
        id = ArchiveStore.newRunId(clock.millis());
        combiner = new Combiner(Math.max(1, periodS), sum -> run.add(clock.millis(), Event.COMBINED, sum));
        combiner.expect(Event.CLIENT);
    }

    /** Each is to be passed to {@link #accept}. Never completes. */
    public Flux<Letter> letters() {
        // An answer that is lost does no harm, since a client asks until it has one.
        return inbox.letters()
                .mergeWith(inbox.send(answers()).retryWhen(Inbox.RETRY).then(Mono.empty()));
    }

    Flux<Letter> answers() {
        return answers.asFlux();
    }

    public void accept(Letter letter, long arrivedMs) {
        if (letter.kind() == Letter.Kind.SAMPLE && letter.event() != null) {
            fromAgent(letter, letter.event(), arrivedMs);
        } else if (letter.kind() == Letter.Kind.KNOCK && !ownEnded) {
            clients.computeIfAbsent(letter.from(), from -> {
                        JoinedClient client = new JoinedClient(Event.CLIENT + "-" + (clients.size() + 2));
                        notes.accept(client.source + " has joined");
                        combiner.expect(client.source);
                        return client;
                    })
                    .heard(letter, arrivedMs);
            answers.tryEmitNext(new Letter(Letter.Kind.WELCOME, id, letter.from(), clock.millis(), null));
        } else if (letter.kind() == Letter.Kind.EVENT && id.equals(letter.to()) && clients.containsKey(letter.from())) {
            clients.get(letter.from()).heard(letter, arrivedMs);
        }
        deliver();
    }

    /** Takes one of the writer's own events. An agent's samples go before ours. */
    public void own(long timeMs, String source, Payload data) {
        if (source.equals(Event.HOST) && !agent.isEmpty()) {
            run.add(timeMs, Event.CLIENT_HOST, data);
        } else if (!source.equals(Event.SERVER) || timeMs - agentsServerMs > AGENT_GONE_MS) {
            run.add(timeMs, source, data);
        }
        if (data instanceof Interval interval) {
            combiner.add(Event.CLIENT, interval);
            deliver();
        }
    }

    /** The writer's own benchmark has ended. Returns whether a joined one is still going. */
    public boolean stillAwaited() {
        boolean first = !ownEnded;
        ownEnded = true;
        combiner.dismiss(Event.CLIENT);
        deliver();
        boolean awaited = clients.values().stream().anyMatch(client -> client.present(clock.millis()));
        if (first && awaited) {
            notes.accept("waiting for the clients that joined");
        }
        return awaited;
    }

    private void deliver() {
        Long zeroMs = run.zeroMs()
                .or(() -> Optional.of(clock.millis()).filter(now -> ownEnded))
                .orElse(null);
        for (JoinedClient client : clients.values()) {
            client.deliver(zeroMs, (timeMs, data) -> {
                run.add(timeMs, client.source, data);
                if (data instanceof Interval interval) {
                    combiner.add(client.source, interval);
                }
            });
            if (!client.present(clock.millis())) {
                combiner.dismiss(client.source);
            }
        }
    }

    /** A run has one database host, so a second agent is heard only once the first is gone. */
    private void fromAgent(Letter letter, Event event, long arrivedMs) {
        if (!letter.from().equals(agent)) {
            if (arrivedMs - agentHeardMs <= AGENT_GONE_MS) {
                return;
            }
            notes.accept("an agent samples the database's host");
            agent = letter.from();
            agentsSkew = new ClockSkew();
            agentsSeq = 0;
        }
        agentHeardMs = arrivedMs;
        agentsSkew.add(letter.sentMs(), arrivedMs);
        Payload data = event.data();
        boolean wanted = data instanceof ServerSample
                || data instanceof WaitSample
                || data instanceof HostSample
                || data instanceof ServerLog
                || data instanceof Profile
                || ((data instanceof ServerInfo || data instanceof HostInfo) && described.add(data));
        if (event.seq() >= agentsSeq && wanted) {
            agentsSeq = event.seq() + 1;
            agentsServerMs = data instanceof ServerSample ? arrivedMs : agentsServerMs;
            run.add(agentsSkew.toOurs(event.timeMs()), Event.AGENT, data);
        }
    }
}

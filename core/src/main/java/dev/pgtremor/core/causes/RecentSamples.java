package dev.pgtremor.core.causes;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.detection.FaultIsolation;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A run's latest samples of its progress, its database and their hosts, and a few older ones, in bounded space. */
public final class RecentSamples {
    /** So many older samples of each kind are kept, which show what was usual before a slow decline. */
    private static final int OLDER = 8;
    /** One sample in so many becomes such an older one. */
    private static final int THINNING = 30;

    /** @param clientHost is filled only while that is not the database's host */
    public record State(
            List<TimedSample> server,
            List<TimedSample> waits,
            List<TimedSample> host,
            List<TimedSample> clientHost,
            List<TimedSample> progress,
            String hostSource,
            boolean serverIsLocal,
            boolean sampled,
            FaultIsolation.State isolation) {}

    private final List<TimedSample> server = new ArrayList<>();
    private final List<TimedSample> waits = new ArrayList<>();
    private final List<TimedSample> host = new ArrayList<>();
    private final List<TimedSample> clientHost = new ArrayList<>();
    private final List<TimedSample> progress = new ArrayList<>();
    private final WaitSums.Cache waitSums = new WaitSums.Cache();
    private final FaultIsolation isolation = new FaultIsolation("cause rule");
    private String hostSource = Event.HOST;
    private boolean serverIsLocal;
    private boolean sampled;

    /** Keeps so many of each kind. For a sampler's sample that it keeps, returns the epoch time at which its span began. */
    public OptionalLong add(Event event, int kept) {
        Payload data = event.data();
        if (data instanceof Interval interval) {
            if (sampled && event.source().equals(Event.CLIENT)) {
                keep(progress, event, figures(interval), null, null, kept);
            }
            return OptionalLong.empty();
        }
        if (data instanceof ServerInfo info && event.source().equals(Event.SERVER)) {
            serverIsLocal = info.local();
        }
        sampled |= data instanceof ServerSample || data instanceof WaitSample || data instanceof HostSample;
        if (data instanceof ServerSample sample) {
            return keep(server, event, sample.values(), null, sample.culprits(), kept);
        }
        if (data instanceof WaitSample sample) {
            return keep(waits, event, Map.of(), sample, null, kept);
        }
        return data instanceof HostSample sample ? addHost(event, sample, kept) : OptionalLong.empty();
    }

    /** Null for a run without samples. */
    public @Nullable Blame blame(Suspicion episode) {
        if (!sampled) {
            return null;
        }
        EpisodeSamples around =
                new EpisodeSamples(episode, progress, server, waits, waitSums, host, oneHost() ? host : clientHost);
        return CauseRules.blame(CauseRules.ALL, around, isolation);
    }

    /** Passes on one warning for each cause rule that has failed since the last call. */
    public void drainWarnings(Consumer<String> warnings) {
        isolation.drainWarnings(warnings);
    }

    /** Only the database's own host can be blamed for the server: the one that an agent samples, or ours if the server is here. */
    private OptionalLong addHost(Event event, HostSample sample, int kept) {
        if (event.source().equals(Event.AGENT) && !hostSource.equals(Event.AGENT)) {
            hostSource = Event.AGENT;
            host.clear();
        }
        if (event.source().equals(Event.AGENT) || (event.source().equals(Event.HOST) && oneHost())) {
            return keep(host, event, sample.values(), null, sample.culprits(), kept);
        }
        if (!event.source().equals(Event.HOST)) {
            return OptionalLong.empty();
        }
        Map<String, Double> ofTheClient = new HashMap<>(sample.values());
        ofTheClient.keySet().removeIf(name -> !name.startsWith("client_"));
        return keep(clientHost, event, ofTheClient, null, null, kept);
    }

    private boolean oneHost() {
        return serverIsLocal && hostSource.equals(Event.HOST);
    }

    private static Map<String, Double> figures(Interval interval) {
        return interval.rateLimited()
                ? Map.of(
                        EpisodeSamples.TPS,
                        interval.tps(),
                        EpisodeSamples.SPAN_S,
                        interval.spanS(),
                        EpisodeSamples.SCHEDULED_LATENCY_MS,
                        requireNonNullElse(interval.latencyMs(), requireNonNullElse(interval.percentileMs(), 0.0)))
                : Map.of(EpisodeSamples.TPS, interval.tps(), EpisodeSamples.SPAN_S, interval.spanS());
    }

    private OptionalLong keep(
            List<TimedSample> all,
            Event event,
            Map<String, Double> values,
            @Nullable WaitSample sample,
            @Nullable Map<String, Culprit> culprits,
            int kept) {
        long fromMs = all.isEmpty()
                ? event.timeMs() - 1
                : Math.min(event.timeMs() - 1, all.get(all.size() - 1).toMs());
        all.add(new TimedSample(fromMs, event.timeMs(), values, sample, culprits));
        while (all.size() > kept + OLDER) {
            TimedSample leaving = all.get(OLDER);
            WaitSample gone = all.remove(
                            leaving.toMs() - all.get(OLDER - 1).toMs() >= THINNING * leaving.spanMs() ? 0 : OLDER)
                    .waits();
            if (gone != null) {
                waitSums.forget(gone);
            }
        }
        return OptionalLong.of(fromMs);
    }

    public State state() {
        return new State(
                List.copyOf(server),
                List.copyOf(waits),
                List.copyOf(host),
                List.copyOf(clientHost),
                List.copyOf(progress),
                hostSource,
                serverIsLocal,
                sampled,
                isolation.state());
    }

    public void restore(State state) {
        server.addAll(state.server());
        waits.addAll(state.waits());
        host.addAll(state.host());
        clientHost.addAll(state.clientHost());
        progress.addAll(state.progress());
        hostSource = state.hostSource();
        serverIsLocal = state.serverIsLocal();
        sampled = state.sampled();
        isolation.restore(state.isolation());
    }
}

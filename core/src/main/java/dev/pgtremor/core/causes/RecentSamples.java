package dev.pgtremor.core.causes;

import dev.pgtremor.core.detection.FaultIsolation;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A run's latest samples of its database and of that database's host, in bounded space. */
public final class RecentSamples {
    public record State(
            List<TimedSample> server,
            List<TimedSample> waits,
            List<TimedSample> host,
            String hostSource,
            boolean serverIsLocal,
            boolean sampled,
            FaultIsolation.State isolation) {}

    private final List<TimedSample> server = new ArrayList<>();
    private final List<TimedSample> waits = new ArrayList<>();
    private final List<TimedSample> host = new ArrayList<>();
    private final FaultIsolation isolation = new FaultIsolation("cause rule");
    private String hostSource = Event.HOST;
    private boolean serverIsLocal;
    private boolean sampled;

    /** Keeps so many of each kind. For a sample that it keeps, returns the epoch time at which its span began. */
    public OptionalLong add(Event event, int kept) {
        Payload data = event.data();
        if (data instanceof ServerInfo info && event.source().equals(Event.SERVER)) {
            serverIsLocal = info.local();
        }
        sampled |= data instanceof ServerSample || data instanceof WaitSample || data instanceof HostSample;
        if (data instanceof ServerSample sample) {
            return keep(server, event, sample.values(), null, kept);
        }
        if (data instanceof WaitSample sample) {
            return keep(waits, event, Map.of(), sample, kept);
        }
        return data instanceof HostSample sample ? addHost(event, sample, kept) : OptionalLong.empty();
    }

    /** Null for a run without samples. */
    public @Nullable Blame blame(Suspicion episode) {
        if (!sampled) {
            return null;
        }
        CauseRule.Samples around = new CauseRule.Samples(
                SampleWindow.of(server, episode),
                SampleWindow.of(waits, episode),
                SampleWindow.of(host, episode),
                episode);
        return CauseRules.blame(CauseRules.ALL, around, isolation);
    }

    /** Passes on one warning for each cause rule that has failed since the last call. */
    public void drainWarnings(Consumer<String> warnings) {
        isolation.drainWarnings(warnings);
    }

    /** Only the database's own host can be blamed: the one that an agent samples, or ours if the server is here. */
    private OptionalLong addHost(Event event, HostSample sample, int kept) {
        if (event.source().equals(Event.AGENT) && !hostSource.equals(Event.AGENT)) {
            hostSource = Event.AGENT;
            host.clear();
        }
        return event.source().equals(hostSource) && (serverIsLocal || hostSource.equals(Event.AGENT))
                ? keep(host, event, sample.values(), null, kept)
                : OptionalLong.empty();
    }

    private static OptionalLong keep(
            List<TimedSample> all, Event event, Map<String, Double> values, @Nullable WaitSample sample, int kept) {
        long fromMs = all.isEmpty()
                ? event.timeMs() - 1
                : Math.min(event.timeMs() - 1, all.get(all.size() - 1).toMs());
        all.add(new TimedSample(fromMs, event.timeMs(), values, sample));
        all.subList(0, Math.max(0, all.size() - kept)).clear();
        return OptionalLong.of(fromMs);
    }

    public State state() {
        return new State(
                List.copyOf(server),
                List.copyOf(waits),
                List.copyOf(host),
                hostSource,
                serverIsLocal,
                sampled,
                isolation.state());
    }

    public void restore(State state) {
        server.addAll(state.server());
        waits.addAll(state.waits());
        host.addAll(state.host());
        hostSource = state.hostSource();
        serverIsLocal = state.serverIsLocal();
        sampled = state.sampled();
        isolation.restore(state.isolation());
    }
}

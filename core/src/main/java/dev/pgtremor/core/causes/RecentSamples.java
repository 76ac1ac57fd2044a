package dev.pgtremor.core.causes;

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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run's latest samples of its database and of that database's host, in bounded space. Its fields are a stored format. */
public final class RecentSamples {
    private final List<Sighting> server = new ArrayList<>();
    private final List<Sighting> waits = new ArrayList<>();
    private final List<Sighting> host = new ArrayList<>();
    private String hostSource = Event.HOST;
    private boolean serverIsLocal;
    private boolean sampled;

    /** Keeps so many of each kind. For a sample that it keeps, returns the epoch time from which that one tells. */
    public OptionalLong add(Event event, int kept) {
        Payload data = event.data();
        if (data instanceof ServerInfo info && event.source().equals(Event.SERVER)) {
            serverIsLocal = info.local();
        }
        sampled |= data instanceof ServerSample || data instanceof WaitSample || data instanceof HostSample;
        if (data instanceof ServerSample sample) {
            return keep(server, event, only(ServerSuspects.FIGURES, sample.values()), null, kept);
        }
        if (data instanceof WaitSample sample) {
            return keep(waits, event, new double[0], sample, kept);
        }
        return data instanceof HostSample sample ? addHost(event, sample, kept) : OptionalLong.empty();
    }

    /** Null for a run without samples. */
    public @Nullable Blame blame(Suspicion episode) {
        if (!sampled) {
            return null;
        }
        Function<List<Sighting>, Window> window = all -> {
            Window around = Window.of(all, episode.fromMs(), episode.toMs());
            return episode.better() ? around.reversed() : around;
        };
        WaitSuspects waiting = new WaitSuspects(window.apply(waits), episode);
        ServerSuspects database = new ServerSuspects(window.apply(server));
        HostSuspects machine = new HostSuspects(window.apply(host));
        // Roots before their symptoms: a starved or stalled backend holds its locks, and the others queue behind it.
        Blame blame = waiting.tableLock()
                .or(machine::heavySteal)
                .or(machine::memory)
                .or(database::connections)
                .or(() -> machine.cpu(database.busierProcesses() + waiting.moreRunning()))
                .or(database::checkpoint)
                .or(database::vacuum)
                .or(machine::steal)
                .or(waiting::otherWaits)
                .or(machine::disk)
                .orElse(Blame.UNKNOWN);
        return episode.better() && !blame.equals(Blame.UNKNOWN)
                ? new Blame(blame.cause(), "it recovered; before, against now, " + blame.evidence())
                : blame;
    }

    /** Only the database's own host can be blamed: the one that an agent samples, or ours if the server is here. */
    private OptionalLong addHost(Event event, HostSample sample, int kept) {
        if (event.source().equals(Event.AGENT) && !hostSource.equals(Event.AGENT)) {
            hostSource = Event.AGENT;
            host.clear();
        }
        return event.source().equals(hostSource) && (serverIsLocal || hostSource.equals(Event.AGENT))
                ? keep(host, event, only(HostSuspects.FIGURES, sample.values()), null, kept)
                : OptionalLong.empty();
    }

    private static OptionalLong keep(
            List<Sighting> all, Event event, double[] figures, @Nullable WaitSample sample, int kept) {
        long fromMs = all.isEmpty()
                ? event.timeMs() - 1
                : Math.min(event.timeMs() - 1, all.get(all.size() - 1).toMs());
        all.add(new Sighting(fromMs, event.timeMs(), figures, sample));
        all.subList(0, Math.max(0, all.size() - kept)).clear();
        return OptionalLong.of(fromMs);
    }

    private static double[] only(List<String> names, Map<String, Double> values) {
        double[] figures = new double[names.size()];
        for (int i = 0; i < figures.length; i++) {
            figures[i] = values.getOrDefault(names.get(i), Double.NaN);
        }
        return figures;
    }
}

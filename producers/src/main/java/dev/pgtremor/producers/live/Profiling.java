package dev.pgtremor.producers.live;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Joined;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.producers.profiling.Profiler;
import dev.pgtremor.producers.profiling.RemoteProfile;
import dev.pgtremor.producers.profiling.RunProfiler;
import java.time.Clock;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Gives the runs of one benchmark their profiles: from our own perf if there is one, and else from an agent's. */
final class Profiling {
    private final @Nullable Profiler profiler;
    private final Clock clock;
    private @Nullable RunProfiler own;
    private @Nullable RemoteProfile remote;
    private final boolean joinable;
    private String allClients = Event.CLIENT;
    private double coveredS;

    Profiling(@Nullable Profiler profiler, boolean joinable, Clock clock) {
        this.profiler = profiler;
        this.joinable = joinable;
        this.clock = clock;
        beginRun();
    }

    /** Takes each event of the run, on its writing thread. */
    void observe(Event event) {
        if (event.data() instanceof Joined) {
            allClients = Event.COMBINED;
        } else if (event.data() instanceof Interval interval
                && event.source().equals(allClients)
                && interval.fromS() >= coveredS) {
            coveredS = interval.toS();
            if (own != null) {
                own.accept(interval, event.timeMs());
            } else if (remote != null) {
                remote.accept(interval, event.timeMs());
            }
        }
    }

    void fromAgent(Profile slice, long endMs) {
        if (remote != null) {
            remote.accept(slice, endMs);
        }
    }

    /** Hands on the profiles that are ready, each with its source. */
    void flush(BiConsumer<String, Profile> run) {
        handOn(own != null ? own.due() : remote != null ? remote.due() : List.of(), run);
    }

    /** Hands on the rest of a run's profiles. Unless it is the last, another run begins. */
    void finishRun(Summary summary, boolean last, BiConsumer<String, Profile> run) {
        handOn(
                own != null ? own.finish(summary.transactions(), last) : remote != null ? remote.finish() : List.of(),
                run);
        beginRun();
    }

    private void handOn(List<Profile> profiles, BiConsumer<String, Profile> run) {
        profiles.forEach(profile -> run.accept(own != null ? Event.HOST : Event.AGENT, profile));
    }

    private void beginRun() {
        own = profiler == null ? null : new RunProfiler(profiler, clock);
        remote = profiler == null && joinable ? new RemoteProfile() : null;
        coveredS = 0;
    }
}

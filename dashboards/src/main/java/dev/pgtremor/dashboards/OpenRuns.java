package dev.pgtremor.dashboards;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.util.Loggers;

/** The runs that browsers are looking at. Each is followed once, however many tabs show it, and until none has asked for a while. */
final class OpenRuns implements AutoCloseable {
    /** Each live one has a thread and a Kafka consumer. */
    private static final int MOST = 32;

    private static final Duration IDLE = Duration.ofSeconds(15);

    /** A pause this long between two events shows that the run's past has been read. */
    private static final Duration CAUGHT_UP = Duration.ofMillis(150);

    /** A run that takes longer than this to read is shown as it grows. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private final Function<String, Flux<Event>> eventsOfRun;
    private final Map<String, Follower> followers = new LinkedHashMap<>(16, 0.75f, true);
    private final AtomicLong versions = new AtomicLong();

    /** The picture is null if the browser has this version, or if there is none yet, and then the version is 0. */
    record Latest(long version, RunView.@Nullable Picture picture) {
        static final Latest NONE = new Latest(0, null);
    }

    OpenRuns(Function<String, Flux<Event>> eventsOfRun) {
        this.eventsOfRun = eventsOfRun;
    }

    Latest latest(String run, long knownVersion) {
        return follower(run).latest(knownVersion);
    }

    @Override
    public synchronized void close() {
        followers.values().forEach(follower -> follower.work.dispose());
        followers.clear();
    }

    private synchronized Follower follower(String run) {
        Follower follower = followers.get(run);
        if (follower == null || follower.work.isDisposed()) {
            follower = new Follower();
            followers.put(run, follower);
            follower.start(run);
        }
        if (followers.size() > MOST) {
            Iterator<Follower> leastRecent = followers.values().iterator();
            leastRecent.next().work.dispose();
            leastRecent.remove();
        }
        return follower;
    }

    private synchronized void drop(String run, Follower follower) {
        followers.remove(run, follower);
        follower.work.dispose();
    }

    private static boolean passed(Duration time, long sinceNanos) {
        return System.nanoTime() - sinceNanos > time.toNanos();
    }

    private final class Follower {
        private final Disposable.Composite work = Disposables.composite();
        private volatile long askedNanos = System.nanoTime();
        private @Nullable RunView view;
        private long firstEventNanos;
        private long lastEventNanos;
        private long version;
        private boolean ready;

        void start(String run) {
            work.add(eventsOfRun.apply(run).subscribe(this::accept, error -> fail(run, error), this::finish));
            work.add(
                    Flux.interval(IDLE).filter(tick -> passed(IDLE, askedNanos)).subscribe(tick -> drop(run, this)));
        }

        synchronized Latest latest(long knownVersion) {
            askedNanos = System.nanoTime();
            if (view == null) {
                return Latest.NONE;
            }
            ready |= passed(CAUGHT_UP, lastEventNanos) || passed(LONGEST_WAIT, firstEventNanos);
            return ready ? new Latest(version, version == knownVersion ? null : view.picture(1)) : Latest.NONE;
        }

        private synchronized void accept(Event event) {
            lastEventNanos = System.nanoTime();
            version = versions.incrementAndGet();
            ready |= event.data() instanceof RunEnd;
            if (view != null) {
                view.accept(event);
            } else if (event.data() instanceof RunStart) {
                view = new RunView(event);
                firstEventNanos = lastEventNanos;
            }
        }

        private synchronized void finish() {
            if (view != null) {
                view.finish();
                version = versions.incrementAndGet();
                ready = true;
            }
        }

        /** The first request after a while starts again. */
        private void fail(String run, Throwable error) {
            Loggers.getLogger(OpenRuns.class).warn("the page cannot read run " + run, error);
            work.add(Flux.interval(LONGEST_WAIT).subscribe(tick -> drop(run, this)));
        }
    }
}

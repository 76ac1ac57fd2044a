package dev.pgtremor.producers.live;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.output.ScriptLabels;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.joining.Guest;
import dev.pgtremor.transport.Order;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** Begins each run of one command's output, and sees it published. Only the writing thread uses it. */
final class LiveRuns implements AutoCloseable {
    private final Recorder recorder;
    private final RunStart given;
    private final Secrets secrets;
    private final BiFunction<RunStart, Long, LiveRun> writers;
    private final @Nullable Standby standby;
    private final List<Mono<Void>> publishing = new ArrayList<>();
    private final Disposable.Composite publishers = Disposables.composite();
    private Disposable.Composite latestPublisher = Disposables.composite();

    /**
     * @param given the start of a run that no script has labelled
     * @param writers makes the writer of a run that starts at an epoch time
     */
    LiveRuns(
            Recorder recorder,
            RunStart given,
            Secrets secrets,
            BiFunction<RunStart, Long, LiveRun> writers,
            @Nullable Standby standby) {
        this.recorder = recorder;
        this.given = given;
        this.secrets = secrets;
        this.writers = writers;
        this.standby = standby;
    }

    LiveRun begin(ScriptLabels labels, long nowMs) {
        LiveRun run = writers.apply(start(labels), nowMs);
        if (standby != null) {
            standby.runBegan(run.id());
        }
        publish(run);
        return run;
    }

    /**
     * Returns the latest run with these labels. A run begins with the command, before a script can print any, and its
     * labels are in every event. So if they differ, a new run takes over its events, and it is deleted.
     */
    LiveRun labelled(LiveRun latest, ScriptLabels labels) {
        RunStart start = start(labels);
        if (start.equals(latest.first().data())) {
            return latest;
        }
        LiveRun run = writers.apply(start, latest.first().timeMs());
        try {
            run.takeOver(latest);
        } catch (Failure diskFull) {
            recorder.terminal.note(
                    "run " + run.id() + " lacks what came before its benchmark began: " + diskFull.getMessage());
        }
        if (standby != null) {
            standby.runReplaced(run.id());
        }
        latestPublisher.dispose();
        try {
            Order order = recorder.store.deletions().discard(latest.first());
            Mono<Void> told = recorder.publisher.retract(order).cache();
            publishers.add(told.subscribe());
            publishing.add(told);
        } catch (IOException e) {
            recorder.terminal.note("run " + latest.id() + " began before the script's labels, and cannot be deleted ("
                    + Failure.reason(e) + "); run " + run.id() + " takes its place");
        }
        publish(run);
        return run;
    }

    /** Waits a few seconds at most for the pipeline to take the rest. */
    void awaitPublishing() {
        recorder.awaitPublishing(publishing);
    }

    @Override
    public void close() {
        publishers.dispose();
    }

    private void publish(LiveRun run) {
        latestPublisher = Disposables.composite();
        publishers.add(latestPublisher);
        publishing.add(recorder.publish(run, latestPublisher));
    }

    private RunStart start(ScriptLabels labels) {
        // The clients of --join belong to another run, whose labels hold.
        return recorder.publisher instanceof Guest ? given : labels.over(given, secrets);
    }
}

package dev.pgtremor.producers.live;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Heartbeat;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Joined;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.OutputParser;
import dev.pgtremor.core.output.ScriptLabels;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.BenchmarkTools;
import dev.pgtremor.producers.joining.Inbox;
import dev.pgtremor.producers.joining.Reception;
import dev.pgtremor.producers.tools.LiveLog;
import dev.pgtremor.producers.tools.ToolCommand;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Turns signals into the events of a run, or of several when the output holds several. Used by one thread at a time. */
final class Transcript implements OutputParser.Listener, Reception.Run {
    private final Benchmark benchmark;
    private final LiveRuns runs;
    private final Sampling sampling;
    private final Profiling profiling;
    private final Secrets secrets;
    private final Clock clock;
    private final Consumer<String> notes;
    private final OutputParser parser;
    private final Optional<LiveLog> logs;
    private final Optional<Reception> reception;
    private final List<RunReport> reports = new ArrayList<>();
    /** What each source has said about itself, which every further run needs too. */
    private final Map<List<String>, Payload> descriptions = new LinkedHashMap<>();

    private LiveRun run;
    private ScriptLabels labels = ScriptLabels.NONE;
    private volatile Optional<Long> zeroMs = Optional.empty();
    private RunEnd end = new RunEnd(null, false);
    private @Nullable Summary lastSummary;
    private boolean quiet;
    private boolean over;

    Transcript(
            Benchmark benchmark,
            @Nullable Inbox inbox,
            LiveRuns runs,
            Sampling sampling,
            Profiling profiling,
            Secrets secrets,
            Clock clock,
            Consumer<String> notes) {
        this.benchmark = benchmark;
        this.runs = runs;
        this.sampling = sampling;
        this.profiling = profiling;
        this.secrets = secrets;
        this.clock = clock;
        this.notes = notes;
        run = runs.begin(labels, clock.millis());
        double periodS = benchmark.tool().map(ToolCommand::periodS).orElse(0.0);
        parser = benchmark.tool().isPresent()
                ? OutputParser.ofOneRun(BenchmarkTools.dialects(), this, periodS)
                : OutputParser.ofAnyRuns(BenchmarkTools.dialects(), this);
        logs = benchmark.tool().flatMap(command -> command.logs(benchmark::processes, notes));
        reception = Optional.ofNullable(inbox).map(named -> new Reception(named, periodS, this, clock, notes));
    }

    /** What comes from beside the benchmark's own output: its logs, and letters. */
    Flux<Signal> besides(Duration logPeriod) {
        return Flux.merge(
                Mono.justOrEmpty(logs)
                        .flatMapMany(follower -> Flux.interval(logPeriod)
                                .onBackpressureDrop()
                                .concatMap(
                                        tick -> Mono.fromRunnable(() -> follower.poll(zeroMs.orElse(null)))
                                                .subscribeOn(Schedulers.boundedElastic())
                                                .thenReturn(new Signal.Logged()),
                                        0))
                        .doOnError(error -> notes.accept("cannot follow the benchmark's log: " + Failure.reason(error)))
                        .onErrorComplete(),
                Mono.justOrEmpty(reception)
                        .flatMapMany(Reception::letters)
                        .map(letter -> new Signal.Arrived(letter, clock.millis())));
    }

    void accept(Signal signal) {
        if (signal instanceof Signal.Output output) {
            if (output.finished()) {
                parser.line(output.line());
            } else {
                parser.unfinishedLine(output.line());
            }
        } else if (signal instanceof Signal.Sampled sampled) {
            sampled.taken()
                    .samples()
                    .forEach(sample ->
                            own(sampled.taken().timeMs(), sampled.taken().source(), sample));
        } else if (signal instanceof Signal.Arrived arrived) {
            reception.orElseThrow().accept(arrived.letter(), arrived.timeMs());
        } else if (signal instanceof Signal.Logged) {
            logs.orElseThrow().take(this::payload);
        } else if (signal instanceof Signal.Ended ended) {
            end = ended.end();
            parser.finish();
            logs.ifPresent(follower -> {
                follower.finish(zeroMs.orElse(null));
                follower.take(this::payload);
            });
        } else {
            if (quiet) {
                add(clock.millis(), Event.CLIENT, new Heartbeat());
            }
            quiet = true;
        }
        if (!over) {
            profiling.flush(this::addProfile);
        }
        if (lastSummary != null
                && !over
                && (benchmark.interrupted()
                        || !reception.map(Reception::stillAwaited).orElse(false))) {
            endRun(lastSummary, true);
            over = true;
        }
    }

    /** Whether the benchmark has ended, and those that joined it too. */
    boolean over() {
        return over;
    }

    Recorder.Outcome outcome() {
        return new Recorder.Outcome(reports, end);
    }

    @Override
    public Optional<Long> zeroMs() {
        return zeroMs;
    }

    @Override
    public void payload(Payload payload) {
        own(
                clock.millis(),
                Event.CLIENT,
                payload instanceof ToolLine line ? new ToolLine(line.kind(), secrets.hide(line.text())) : payload);
    }

    @Override
    public void runEnded(Summary summary, boolean recognised, @Nullable Long printedZeroMs, boolean last) {
        if (!recognised) {
            runBegan();
        }
        if (last) {
            lastSummary = summary;
            return;
        }
        endRun(summary, false);
        run = runs.begin(labels, clock.millis());
        zeroMs = Optional.empty();
        descriptions.forEach((key, description) -> run.add(clock.millis(), key.get(0), description));
    }

    @Override
    public void labelled(ScriptLabels latest) {
        labels = latest;
    }

    @Override
    public void badLabelLine(String line, String mistake) {
        notes.accept("warning: " + ScriptLabels.warning(line, mistake, secrets));
    }

    @Override
    public void runBegan() {
        run = runs.labelled(run, labels);
    }

    @Override
    public void dialectFailed(String message) {
        notes.accept(message);
    }

    @Override
    public void add(long timeMs, String source, Payload data) {
        if (data instanceof Profile slice) {
            profiling.fromAgent(slice, timeMs);
            return;
        }
        quiet = false;
        if (data instanceof ServerInfo || data instanceof HostInfo || data instanceof Joined) {
            descriptions.put(List.of(source, data.getClass().getSimpleName()), data);
        }
        run.add(timeMs, source, data);
        if (zeroMs.isEmpty()) {
            zeroMs = Optional.ofNullable(run.zeroMs());
        }
    }

    private void own(long timeMs, String source, Payload data) {
        reception.ifPresentOrElse(named -> named.own(timeMs, source, data), () -> add(timeMs, source, data));
    }

    private void endRun(Summary summary, boolean last) {
        sampling.finishRun(summary)
                .forEach(taken -> taken.samples().forEach(data -> add(taken.timeMs(), taken.source(), data)));
        profiling.finishRun(summary, last, this::addProfile);
        payload(summary);
        reports.add(run.end(clock.millis(), end));
    }

    private void addProfile(String source, Profile profile) {
        run.add(clock.millis(), source, profile);
    }
}

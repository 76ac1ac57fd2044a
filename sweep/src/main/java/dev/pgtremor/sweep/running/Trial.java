package dev.pgtremor.sweep.running;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.producers.live.Benchmark;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.RunOptions;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.plan.Hooks;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.schedule.Slot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run, from its server's start to its stop. A {@link PairedSide} takes it through the same stages, and gives it turns. */
final class Trial implements Recorder.Observer, AutoCloseable {
    /** Ctrl-C reaches our children as soon as us, so what looks like their failure may be that. */
    static final Duration TIME_FOR_A_SIGNAL = Duration.ofMillis(300);

    /** A crash's cause stands some lines before the end, above the postmaster's clearing up. */
    private static final int LOG_LINES = 20;

    private static final int TOOL_LINES = 3;

    private final Slot slot;
    private final StepRunner steps;
    private final ServerUnderTest server;
    private final Interruption interruption;
    private final BackgroundLoad load;
    private final RunHooks hooks;
    private final Consumer<String> onStart;
    private final List<String> errors = new ArrayList<>();
    private final List<String> diagnosis = new ArrayList<>();
    private @Nullable String trouble;

    /** {@code onStart} is called with the run's id, before its benchmark starts. */
    Trial(Slot slot, StepRunner steps, Consumer<String> onStart, Consumer<String> notes) {
        this.slot = slot;
        this.steps = steps;
        this.onStart = onStart;
        server = steps.server();
        interruption = steps.interruption();
        load = new BackgroundLoad(server, slot.point());
        hooks = new RunHooks(steps, slot, notes);
    }

    Slot slot() {
        return slot;
    }

    StepRunner steps() {
        return steps;
    }

    BackgroundLoad load() {
        return load;
    }

    /**
     * Returns a run that finished or failed.
     *
     * @param previous the run before this one in this process
     */
    RunResult run(@Nullable Slot previous, Recording recording) {
        getReady(previous);
        if (trouble == null) {
            steps.warmUp(slot.point(), slot.repeat());
        }
        interruption.check();
        RunResult result = record(recording);
        if (result.status() == RunStatus.INCOMPLETE) {
            throw new Interruption.Stopped();
        }
        return result;
    }

    /**
     * Does all that comes before the warm-up. A server that dies is the variant's failure, which the run will record; a step
     * that fails beside a living server is the plan's, and is thrown.
     */
    void getReady(@Nullable Slot previous) {
        try {
            prepare(previous);
        } catch (Failure e) {
            interruption.pause(TIME_FOR_A_SIGNAL);
            if (!server.died()) {
                throw e;
            }
            trouble = e.getMessage();
        }
    }

    RunOptions options(Recording recording, @Nullable Block block) {
        return new RunOptions(
                steps.commands()
                        .labels(slot.point())
                        .withBuild(server.build().orElse(null))
                        .inBlock(block),
                null,
                recording.samplePeriod(),
                recording.pauseFloorMs(),
                server.followedLog().orElse(null),
                recording.queryText(),
                recording.perf());
    }

    /** Carries out the last hook, while the server is still up. */
    void followUp(RunResult result) {
        hooks.after(result);
    }

    @Override
    public void close() {
        hooks.close();
        load.close();
    }

    /** Why the run failed: the tool's first errors, ours, and the end of the server's log. */
    List<String> diagnosis() {
        return Stream.concat(errors.stream().distinct().limit(TOOL_LINES), diagnosis.stream())
                .toList();
    }

    @Override
    public void event(Event event) {
        if (event.data() instanceof RunStart) {
            onStart.accept(event.run());
            hooks.begin(event.run());
        } else if (event.data() instanceof ToolLine line && line.kind() == ToolLine.Kind.ERROR && diagnosis.isEmpty()) {
            errors.add(line.text());
        }
    }

    @Override
    public List<ToolLine> lastWords(RunEnd end) {
        hooks.stop();
        int status = requireNonNullElse(end.exitStatus(), 0);
        // The tool died of HUP, INT or TERM, which someone meant for the sweep.
        if (end.interrupted() || List.of(129, 130, 143).contains(status)) {
            return List.of();
        }
        Optional<String> problem = Optional.ofNullable(trouble)
                .or(() -> server.died() ? Optional.of("the server crashed") : Optional.empty())
                .or(() -> status == 0 && errors.isEmpty()
                        ? load.shortfall()
                        : Optional.of(steps.commands().variant().tool() + " exited with " + status));
        if (problem.isEmpty()) {
            return List.of();
        }
        diagnosis.add(problem.get().lines().findFirst().orElse(""));
        server.log()
                .ifPresent(log -> Programs.endOf(log, LOG_LINES)
                        .lines()
                        .forEach(line -> diagnosis.add("server log: " + Secrets.NONE.hide(line))));
        return IntStream.range(0, diagnosis.size())
                .mapToObj(i -> new ToolLine(i == 0 ? ToolLine.Kind.ERROR : ToolLine.Kind.OTHER, diagnosis.get(i)))
                .toList();
    }

    private void prepare(@Nullable Slot previous) {
        Hooks before = steps.commands().variant().hooks();
        Point point = slot.point();
        boolean newVariant = previous == null || !previous.variant().equals(slot.variant());
        server.open();
        if (newVariant) {
            steps.run("before_variant", before.beforeVariant(), point, slot.repeat());
        }
        if (server.dueForSetup(point)) {
            steps.run("setup", before.setup(), point, 0);
        }
        if (newVariant || !requireNonNull(previous).point().equals(point)) {
            steps.run("before_point", before.beforePoint(), point, slot.repeat());
        }
        steps.run("before_run", before.beforeRun(), point, slot.repeat());
        server.awaitReady(point);
        load.connect(interruption);
    }

    private RunResult record(Recording recording) {
        VariantCommands commands = steps.commands();
        Path logs = Folders.createPrivate(steps.scratch().resolve("logs"));
        Benchmark benchmark =
                new Benchmark(commands.measuredRun(slot.point(), logs), steps.environment(slot.point(), slot.repeat()));
        RunOptions options = options(recording, null);
        try {
            return interruption
                    .during(
                            () -> benchmark.interrupt("TERM"),
                            () -> recording.recorder().record(benchmark, options, this))
                    .reports()
                    .get(0)
                    .result();
        } finally {
            Folders.remove(logs);
        }
    }
}

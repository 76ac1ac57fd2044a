package dev.pgtremor.sweep.running;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.sweep.plan.Hooks;
import dev.pgtremor.sweep.plan.Step;
import dev.pgtremor.sweep.schedule.Slot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hooks during and after one run, which are for the user's own tools. */
final class RunHooks implements AutoCloseable {
    /** Ends a command and all that it started when its pipe closes, which it also does if this JVM is killed. */
    private static final String WATCHER = """
            /bin/sh -c "$0" </dev/null &
            hook=$!
            trap '' INT HUP TERM
            read -r _
            kill -s TERM -- "-$$" 2>/dev/null || kill -s TERM "$hook" 2>/dev/null
            wait "$hook" 2>/dev/null
            """;

    private static final int ENDED_BY_TERM = 143;

    /** perf may have much to write out. */
    private static final Duration TIME_TO_END = Duration.ofSeconds(60);

    private record Tool(Step step, Process watcher, Path log) {}

    private final StepRunner steps;
    private final Hooks hooks;
    private final Slot slot;
    private final Consumer<String> notes;
    private final List<Tool> tools = new ArrayList<>();
    private final List<ProcessHandle> ending = new ArrayList<>();
    private @Nullable StepRunner ofRun;

    RunHooks(StepRunner steps, Slot slot, Consumer<String> notes) {
        this.steps = steps;
        this.slot = slot;
        this.notes = notes;
        hooks = steps.commands().variant().hooks();
    }

    /** Starts the commands of during_run, side by side. */
    synchronized void begin(String run) {
        if (hooks.duringRun().isEmpty() && hooks.afterRun().isEmpty()) {
            return;
        }
        StepRunner runner = steps.ofRun(run);
        ofRun = runner;
        Path folder = Path.of(requireNonNull(runner.variables().get(StepRunner.RUN_FOLDER)));
        notes.accept("each run's hooks get a folder under " + folder.getParent());
        for (Step step : hooks.duringRun()) {
            Path log = folder.resolve("during_run-" + (tools.size() + 1) + ".log");
            List<String> words = Programs.inOwnSession(List.of("/bin/sh", "-c", WATCHER, step.text()));
            try {
                tools.add(new Tool(
                        step,
                        runner.command(words, log, slot.point(), slot.repeat()).start(),
                        log));
            } catch (IOException e) {
                warn(step, "could not be started: " + Failure.reason(e));
            }
        }
    }

    /** Tells them to end. */
    synchronized void stop() {
        for (Tool tool : tools) {
            Stream.concat(Stream.of(tool.watcher().toHandle()), tool.watcher().descendants())
                    .forEach(ending::add);
            try {
                tool.watcher().getOutputStream().close();
            } catch (IOException watcherIsGone) {
                // Then there is nobody to tell.
            }
        }
    }

    /** Waits for them, and carries out after_run. Where the run failed, so may these steps, and that is only a warning. */
    void after(RunResult result) {
        close();
        try {
            if (ofRun != null) {
                ofRun.run("after_run", hooks.afterRun(), slot.point(), slot.repeat());
            }
        } catch (Failure e) {
            if (result.status() == RunStatus.COMPLETE) {
                throw e;
            }
            notes.accept("warning: " + e.getMessage());
        }
    }

    /** A tool that fails is a warning, since the run beside it is sound. */
    @Override
    public synchronized void close() {
        stop();
        if (!Waiting.until(TIME_TO_END, () -> ending.stream().noneMatch(RunHooks::working))) {
            ending.forEach(ProcessHandle::destroyForcibly);
        }
        for (Tool tool : tools) {
            int status = tool.watcher().onExit().join().exitValue();
            if (status != 0 && status != ENDED_BY_TERM) {
                warn(tool.step(), ("exited with " + status + " " + Programs.endOf(tool.log(), 1)).strip());
            }
        }
        tools.clear();
        ending.clear();
    }

    /** In a container whose first process reaps nobody, an orphan that has ended stays a zombie. */
    private static boolean working(ProcessHandle process) {
        try {
            return process.isAlive()
                    && !Files.readString(Path.of("/proc/" + process.pid() + "/stat"))
                            .contains(") Z ");
        } catch (IOException noProcFolder) {
            return process.isAlive();
        }
    }

    private void warn(Step step, String what) {
        notes.accept(Secrets.NONE.hide("warning: the during_run step '"
                + Figures.printable(step.text().strip()) + "' of " + slot.variant() + " " + what));
    }
}

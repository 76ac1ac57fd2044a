package dev.pgtremor.producers.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.producers.BenchmarkTools;
import dev.pgtremor.producers.pgbench.PgbenchCommand;
import dev.pgtremor.producers.tools.BenchmarkTool;
import dev.pgtremor.producers.tools.ToolCommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A command to run, or standard input to read, and what can be told about it before it starts. */
public final class Benchmark {
    private static final Pattern INHERITED_DESCRIPTOR =
            Pattern.compile("^(-f|--file=)?/(?:dev|proc/self)/fd/(\\d\\d+|[3-9])");

    /** Ctrl-C on a terminal reaches the benchmark directly. It gets this long to act on that, before we repeat it. */
    private static final Duration GRACE = Duration.ofMillis(200);

    private final List<String> words;
    private final Map<String, String> environment;
    private final InputStream standardInput;
    private final List<String> problems = new ArrayList<>();
    private final Optional<ToolCommand> tool;
    private final Sinks.Empty<Void> stopped = Sinks.empty();
    private volatile @Nullable Process process;
    private volatile boolean interrupted;

    /** With no words, it reads the process's own standard input. */
    public Benchmark(List<String> words, Map<String, String> environment) {
        this(words, environment, System.in);
    }

    /** With no words, it reads {@code standardInput}. A command always inherits the process's own. */
    public Benchmark(List<String> words, Map<String, String> environment, InputStream standardInput) {
        this(words, environment, standardInput, BenchmarkTools.ALL);
    }

    Benchmark(
            List<String> words, Map<String, String> environment, InputStream standardInput, List<BenchmarkTool> tools) {
        this.words = List.copyOf(words);
        this.environment = Map.copyOf(environment);
        this.standardInput = standardInput;
        List<ToolCommand> found = new ArrayList<>();
        for (BenchmarkTool known : tools) {
            try {
                known.commandIn(words).ifPresent(found::add);
            } catch (RuntimeException e) {
                problems.add("the reader of " + known.name() + "'s command line failed: " + Failure.reason(e));
            }
        }
        tool = found.stream()
                .min(Comparator.comparingInt(command -> command.invocation().position()));
    }

    public List<String> words() {
        return words;
    }

    /** @deprecated Use {@link #tool}. */
    @Deprecated
    public Optional<PgbenchCommand> pgbench() {
        return tool.filter(PgbenchCommand.class::isInstance).map(PgbenchCommand.class::cast);
    }

    /** Nothing for a pipe, a script or any other command, of which only the output tells. */
    public Optional<ToolCommand> tool() {
        return tool;
    }

    /** The command's process and those that it has started. */
    Stream<ProcessHandle> processes() {
        Process running = process;
        return running == null ? Stream.empty() : Stream.concat(Stream.of(running.toHandle()), running.descendants());
    }

    /** Empty until the command has started. */
    OptionalLong pid() {
        Process running = process;
        return running == null ? OptionalLong.empty() : OptionalLong.of(running.pid());
    }

    boolean interrupted() {
        return interrupted;
    }

    /** The variables that decide where it connects. */
    public Map<String, String> environment() {
        return tool.map(command -> command.invocation().environment(environment))
                .orElse(environment);
    }

    /** Fails if there is no such program, so that no run is recorded for a typing error. */
    public void requireProgram() {
        if (words.isEmpty()) {
            return;
        }
        String program = words.get(0);
        Stream<Path> places = program.contains("/")
                ? Stream.of(Path.of(program))
                : Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(":", -1))
                        .map(folder -> Path.of(folder).resolve(program));
        if (places.noneMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file))) {
            throw Failure.badInput("cannot run " + Figures.printable(program) + ": "
                    + (program.contains("/")
                            ? "there is no executable file of that name. Check the path."
                            : "it is not on PATH. Install it, or give its full path."));
        }
    }

    /** Runs it on our own streams without recording it, and returns its exit status. */
    public int runUnwatched() {
        return start(builder().inheritIO(), null).process().onExit().join().exitValue();
    }

    /** Passes on a signal, such as "INT", as a terminal would: to the benchmark and all that it started. */
    public void interrupt(String signal) {
        interrupted = true;
        stopped.tryEmitEmpty();
        Process running = process;
        try {
            if (running != null && !running.waitFor(GRACE.toMillis(), TimeUnit.MILLISECONDS)) {
                List<String> kill = new ArrayList<>(
                        List.of("/bin/sh", "-c", "kill -s \"$0\" \"$@\"", signal, String.valueOf(running.pid())));
                running.descendants().forEach(child -> kill.add(String.valueOf(child.pid())));
                new ProcessBuilder(kill)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor();
            }
        } catch (IOException e) {
            requireNonNull(running).destroy();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Starts it on subscription. Emits its lines, and last of all its end. */
    Flux<Signal> watch(Terminal terminal, OutputBudget budget, @Nullable Standby standby) {
        Consumer<String> spool = standby == null ? line -> {} : standby::keep;
        return Flux.defer(() -> {
            problems.forEach(terminal::note);
            if (interrupted) {
                return Flux.just(new Signal.Ended(new RunEnd(null, true)));
            }
            if (words.isEmpty()) {
                return new Pipe(standardInput, "", terminal::passOut, budget, spool)
                        .lines(stopped.asMono())
                        .concatWith(Mono.fromSupplier(() -> new Signal.Ended(new RunEnd(null, interrupted))));
            }
            Standby.Started started = start(builder().redirectInput(ProcessBuilder.Redirect.INHERIT), standby);
            Mono<Process> exit = Mono.fromFuture(started.process().onExit(), true);
            Pipe out = new Pipe(
                    started.out(), tool.map(ToolCommand::unaskedOut).orElse(""), terminal::passOut, budget, spool);
            Pipe err = new Pipe(
                    started.err(), tool.map(ToolCommand::unaskedErr).orElse(""), terminal::passErr, budget, spool);
            return Flux.merge(out.lines(exit), err.lines(exit))
                    .concatWith(exit.map(ended -> new Signal.Ended(new RunEnd(ended.exitValue(), interrupted))));
        });
    }

    /** Whether another process could take over its output: it is a command, or a pipe into our own standard input. */
    boolean canBeHandedOver() {
        try {
            return !words.isEmpty()
                    || (standardInput.equals(System.in)
                            && Files.readSymbolicLink(Path.of("/proc/self/fd/0"))
                                    .toString()
                                    .startsWith("pipe:"));
        } catch (IOException noProcFolder) {
            return false;
        }
    }

    boolean running() {
        return Optional.ofNullable(process).filter(Process::isAlive).isPresent();
    }

    private ProcessBuilder builder() {
        // Java closes all other descriptors in a child, so a script given as <(...) must be reached through ours.
        String ours = "/proc/" + ProcessHandle.current().pid() + "/fd/";
        ProcessBuilder builder = new ProcessBuilder(tool.map(ToolCommand::words).orElse(words).stream()
                .map(word -> INHERITED_DESCRIPTOR.matcher(word).replaceFirst("$1" + ours + "$2"))
                .toList());
        // Only the differences, for Java would spoil a value that is not in the locale's encoding.
        builder.environment().keySet().retainAll(environment.keySet());
        environment.forEach((name, value) -> {
            if (!value.equals(System.getenv(name))) {
                builder.environment().put(name, value);
            }
        });
        return builder;
    }

    private Standby.Started start(ProcessBuilder builder, @Nullable Standby standby) {
        try {
            Standby.Started started = standby == null ? Standby.Started.of(builder.start()) : standby.launch(builder);
            process = started.process();
            return started;
        } catch (IOException e) {
            throw Failure.badInput("cannot run " + Figures.printable(words.get(0)) + ": " + Failure.reason(e), e);
        }
    }
}

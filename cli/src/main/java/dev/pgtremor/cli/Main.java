package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.cli.analysis.AnalyzeCommand;
import dev.pgtremor.cli.analysis.CompareCommand;
import dev.pgtremor.cli.analysis.HistoryCommand;
import dev.pgtremor.cli.analysis.RunsCommand;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.Console;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.console.Logs;
import dev.pgtremor.cli.console.OutOfMemory;
import dev.pgtremor.cli.demo.DemoCommand;
import dev.pgtremor.cli.export.ExportCommand;
import dev.pgtremor.cli.pipeline.AlertsCommand;
import dev.pgtremor.cli.pipeline.DownCommand;
import dev.pgtremor.cli.pipeline.PublishCommand;
import dev.pgtremor.cli.pipeline.RebuildCommand;
import dev.pgtremor.cli.pipeline.ReplayCommand;
import dev.pgtremor.cli.pipeline.ServeCommand;
import dev.pgtremor.cli.pipeline.StatusCommand;
import dev.pgtremor.cli.pipeline.UpCommand;
import dev.pgtremor.cli.recording.AgentCommand;
import dev.pgtremor.cli.recording.RunCommand;
import dev.pgtremor.cli.report.ReportCommand;
import dev.pgtremor.cli.sweeps.SweepCommand;
import dev.pgtremor.cli.sweeps.VersusCommand;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.output.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point, and what all commands share. */
@Command(
        name = "pgtremor",
        description = "Watches PostgreSQL benchmarks while they run, and says what disturbed them.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class)
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            RunCommand.class,
            AgentCommand.class,
            VersusCommand.class,
            SweepCommand.class,
            AnalyzeCommand.class,
            CompareCommand.class,
            HistoryCommand.class,
            ReportCommand.class,
            ExportCommand.class,
            ReplayCommand.class,
            PublishCommand.class,
            RebuildCommand.class,
            RunsCommand.class,
            AlertsCommand.class,
            UpCommand.class,
            DownCommand.class,
            StatusCommand.class,
            ServeCommand.class,
            CompletionCommand.class);

    /** The launcher has the JVM end the other commands that use Reactor when they run out of memory. */
    private static final List<String> USING_REACTOR = List.of("run", "sweep", "versus", "replay");

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Show stack traces and the libraries' logs.")
    private boolean verbose;

    private final Map<String, String> environment;
    private final Console console;

    private Main(Map<String, String> environment, Console console) {
        this.environment = Map.copyOf(environment);
        this.console = console;
    }

    public static void main(String[] arguments) {
        // No option has such a type, and picocli would load them all.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        // Its search for Groovy would open every jar.
        System.setProperty("picocli.disable.closures", "true");
        System.exit(run(arguments, callersEnvironment(), Console.standard()));
    }

    /**
     * Runs a command in this process and returns its exit status. The command sees only the given variables and prints
     * only to the given streams. It catches no signal, and the input "-" is {@code System.in}.
     */
    public static int run(String[] args, Map<String, String> env, PrintStream out, PrintStream err) {
        return run(args, env, System.in, out, err);
    }

    /** The same, with a stream for the input "-". */
    public static int run(String[] args, Map<String, String> env, InputStream in, PrintStream out, PrintStream err) {
        return run(args, env, new Console(in, out, err));
    }

    static int run(String[] arguments, Map<String, String> environment, Console console) {
        int status = new Main(environment, console).execute(arguments);
        Optional<String> lostOutput = console.outputFailure();
        lostOutput.ifPresent(reason -> console.note("cannot write to standard output (" + reason + ")"));
        return lostOutput.isPresent() && status == ExitStatus.DONE ? ExitStatus.BAD_INPUT : status;
    }

    /** All commands and their options, to be looked at and not run. */
    static CommandLine commands() {
        return new Main(Map.of(), new Console(System.in, System.out, System.err)).commandsFor();
    }

    private int execute(String[] arguments) {
        try {
            return commandsFor(arguments).execute(arguments);
        } catch (Error error) { // picocli hands only exceptions to its handler
            return failed(error);
        }
    }

    /** Where the first argument names a command, only that one is set up, which is much of the time that it takes to start. */
    private CommandLine commandsFor(String... arguments) {
        CommandLine commands = new CommandLine(this, this::create);
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> arguments.length > 0
                        && type.getSimpleName().toLowerCase(Locale.ROOT).equals(arguments[0] + "command"))
                .toList();
        (named.isEmpty() ? COMMANDS : named).forEach(commands::addSubcommand);
        commands.setOut(new PrintWriter(console.out(), true, UTF_8))
                .setErr(new PrintWriter(console.err(), true, UTF_8))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(this::misused)
                .setExecutionExceptionHandler((error, command, parsed) -> failed(error));
        // All that follows the benchmark's name is the benchmark's.
        Stream.of("run", "versus")
                .map(commands.getSubcommands()::get)
                .filter(Objects::nonNull)
                .forEach(command -> command.setStopAtPositional(true));
        commands.setExecutionStrategy(parsed -> {
            if (console.ownsProcess()) {
                Logs.toStandardError(verbose);
                boolean reactor = parsed.hasSubcommand()
                        && USING_REACTOR.contains(
                                parsed.subcommand().commandSpec().name());
                OutOfMemory.haltInOtherThreads(console.err(), reactor);
            }
            return new CommandLine.RunLast().execute(parsed);
        });
        return commands;
    }

    private <T> T create(Class<T> type) throws Exception {
        T created = CommandLine.defaultFactory().create(type);
        if (created instanceof Subcommand command) {
            command.attach(environment, console);
        }
        return created;
    }

    /** The environment as it was before the launcher changed the locale. */
    private static Map<String, String> callersEnvironment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        String lcAll = System.getProperty("pgtremor.callerLcAll");
        if (lcAll != null) {
            environment.compute("LC_ALL", (name, ours) -> lcAll.isEmpty() ? null : lcAll);
        }
        return environment;
    }

    private int misused(CommandLine.ParameterException error, String[] arguments) {
        CommandLine command = error.getCommandLine();
        console.note(Secrets.NONE.hide(String.valueOf(error.getMessage())));
        if (error instanceof CommandLine.UnmatchedArgumentException unmatched) {
            suggest(unmatched);
        }
        if (arguments.length == 0) {
            command.usage(console.err());
        } else {
            console.note("see '" + command.getCommandSpec().qualifiedName() + " --help'");
        }
        return ExitStatus.BAD_INPUT;
    }

    /** Whoever mistyped a command may well run what is suggested, so that is never one which deletes. */
    private void suggest(CommandLine.UnmatchedArgumentException error) {
        if (error.isUnknownOption()) {
            error.printSuggestions(console.err());
            return;
        }
        String parent = error.getCommandLine().getCommandName();
        // The best match comes first, and those after "delete" are too far off to help.
        List<String> harmless = error.getSuggestions().stream()
                .takeWhile(name -> !name.equals("delete"))
                .map(name -> parent + " " + name)
                .toList();
        if (!harmless.isEmpty()) {
            console.err().println("Did you mean: " + String.join(" or ", harmless) + "?");
        }
    }

    private int failed(Throwable error) {
        if (verbose) {
            error.printStackTrace(console.err());
        }
        if (OutOfMemory.caused(error)) {
            console.note(OutOfMemory.message() + " (" + Failure.reason(error) + ")");
            return ExitStatus.OUR_FAULT;
        }
        if (error instanceof Failure failure) {
            String.valueOf(failure.getMessage()).lines().forEach(console::note);
            return failure.kind() == Failure.Kind.BAD_INPUT ? ExitStatus.BAD_INPUT : ExitStatus.UNREACHABLE;
        }
        if (fileProblem(error)) {
            console.note("cannot read or write a file (" + Failure.reason(error) + ")");
            return ExitStatus.BAD_INPUT;
        }
        console.note("internal error: " + Failure.reason(error) + (verbose ? "" : "; --verbose shows where"));
        return ExitStatus.OUR_FAULT;
    }

    /** A full disk or a missing permission is no fault of pgtremor's, even where no code expected it. */
    private static boolean fileProblem(Throwable error) {
        Throwable cause = error instanceof UncheckedIOException unchecked ? unchecked.getCause() : error;
        return cause instanceof FileSystemException
                || (cause instanceof IOException
                        && Failure.reason(cause).matches(".*(No space left|quota exceeded|File too large).*"));
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"pgtremor " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}

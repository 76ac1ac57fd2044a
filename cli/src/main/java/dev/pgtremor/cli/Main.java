package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.output.Secrets;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
            SweepCommand.class,
            AnalyzeCommand.class,
            CompareCommand.class,
            HistoryCommand.class,
            ReportCommand.class,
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

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Show stack traces and the libraries' logs.")
    private boolean verbose;

    private Main() {}

    public static void main(String[] arguments) {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        // No option has such a type, and picocli would load them all.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        // Its search for Groovy would open every jar.
        System.setProperty("picocli.disable.closures", "true");
        System.exit(commands(arguments).execute(arguments));
    }

    /** Where the first argument names a command, only that one is set up, which is much of the time that it takes to start. */
    static CommandLine commands(String... arguments) {
        Main main = new Main();
        CommandLine commands = new CommandLine(main);
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> arguments.length > 0
                        && type.getSimpleName().toLowerCase(Locale.ROOT).equals(arguments[0] + "command"))
                .toList();
        (named.isEmpty() ? COMMANDS : named).forEach(commands::addSubcommand);
        commands.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Main::misused)
                .setExecutionExceptionHandler((error, command, parsed) -> main.failed(error));
        // All that follows the benchmark's name is the benchmark's.
        Optional.ofNullable(commands.getSubcommands().get("run")).ifPresent(run -> run.setStopAtPositional(true));
        commands.setExecutionStrategy(parsed -> {
            Logs.toStandardError(main.verbose);
            return new CommandLine.RunLast().execute(parsed);
        });
        return commands;
    }

    private static int misused(CommandLine.ParameterException error, String[] arguments) {
        CommandLine command = error.getCommandLine();
        Print.note(Secrets.NONE.hide(String.valueOf(error.getMessage())));
        CommandLine.UnmatchedArgumentException.printSuggestions(error, System.err);
        if (arguments.length == 0) {
            command.usage(System.err);
        } else {
            Print.note("see '" + command.getCommandSpec().qualifiedName() + " --help'");
        }
        return ExitStatus.BAD_INPUT;
    }

    private int failed(Exception error) {
        if (verbose) {
            error.printStackTrace(System.err);
        }
        if (error instanceof Failure failure) {
            String.valueOf(failure.getMessage()).lines().forEach(Print::note);
            return failure.kind() == Failure.Kind.BAD_INPUT ? ExitStatus.BAD_INPUT : ExitStatus.UNREACHABLE;
        }
        Print.note("internal error: " + Failure.reason(error) + (verbose ? "" : "; --verbose shows where"));
        return ExitStatus.OUR_FAULT;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"pgtremor " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}

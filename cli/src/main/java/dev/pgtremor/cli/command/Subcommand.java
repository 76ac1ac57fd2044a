package dev.pgtremor.cli.command;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.cli.console.Console;
import dev.pgtremor.producers.spool.KilledRuns;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands share: the --json option, the console and the home. A command returns its exit status. */
public abstract class Subcommand implements Callable<Integer> {
    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    private Map<String, String> environment = Map.of();
    private @Nullable Console console;

    /** Gives the command the variables that it sees and the console that it prints to, before it is called. */
    public final void attach(Map<String, String> environment, Console console) {
        this.environment = environment;
        this.console = console;
    }

    protected final Console console() {
        return requireNonNull(console);
    }

    protected final Map<String, String> environment() {
        return environment;
    }

    /** Reads the settings, and fails if config.yaml is malformed. Completes the archives of runs that were killed. */
    protected final Home loadHome() {
        Home home = new Home(environment(), console());
        KilledRuns.complete(home.archives(), console()::note);
        return home;
    }

    protected final boolean json() {
        return json;
    }

    /** Prints the document with --json, and the text without. */
    protected final void print(Object document, Supplier<String> text) {
        if (json) {
            console().printJson(document);
        } else {
            console().out().print(text.get());
        }
    }
}

package dev.pgtremor.cli;

import dev.pgtremor.cli.console.ExitStatus;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints the completion script for bash and zsh. Use: source <(pgtremor completion)")
final class CompletionCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        spec.commandLine()
                .getOut()
                .append(AutoComplete.bash("pgtremor", Main.commands()))
                .flush();
        return ExitStatus.DONE;
    }
}

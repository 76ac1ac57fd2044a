package dev.pgtremor.producers.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.spool.Spool;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The program that {@link Standby} starts for each of the benchmark's streams once {@code run} is dead. It passes its
 * standard input on to the user, and appends the lines to the spool. Like {@code run}, it ends with the benchmark, even if
 * a server that the benchmark left behind keeps the stream open.
 */
final class Relay {
    /** Holds the secrets to hide, each in Base64 and set apart by spaces. Unlike arguments, other users cannot read it. */
    static final String SECRETS = "PGTREMOR_RELAY_SECRETS";

    private Relay() {}

    static String encode(Secrets secrets) {
        return secrets.known().stream()
                .map(secret -> Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)))
                .collect(joining(" "));
    }

    /** The arguments are the spool, how the lines begin that the user did not ask for, and the benchmark's pid, if any. */
    public static void main(String[] args) {
        Spool spool = new Spool(
                Path.of(args[0]),
                Secrets.knowing(
                        Stream.of(System.getenv().getOrDefault(SECRETS, "").split(" ", -1))
                                .map(secret -> new String(Base64.getDecoder().decode(secret), UTF_8))
                                .toList()));
        Terminal terminal =
                new Terminal(new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err));
        OutputBudget budget = new OutputBudget();
        new Pipe(System.in, args[1], terminal::passOut, budget, line -> spool.add(line, true))
                .lines(args[2].isEmpty() ? Mono.never() : endOf(Long.parseLong(args[2])))
                .ofType(Signal.Output.class)
                .doOnNext(output -> budget.giveBack(output.line()))
                .filter(output -> !output.finished())
                .doOnNext(last -> spool.add(last.line(), false))
                .blockLast();
        if (!spool.flush()) {
            terminal.note("WARNING: cannot write " + args[0] + ", so the archive will lack the benchmark's last lines");
        }
    }

    /** The benchmark is not our child, and nobody may collect it. A dead process has no command either way. */
    private static Mono<?> endOf(long pid) {
        Optional<ProcessHandle> benchmark = ProcessHandle.of(pid);
        return Flux.interval(Duration.ofMillis(250))
                .filter(tick ->
                        benchmark.flatMap(process -> process.info().command()).isEmpty())
                .next();
    }
}

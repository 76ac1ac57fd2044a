package dev.pgtremor.producers.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.output.LineSplitter;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.spool.Spool;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Stream;

/**
 * The program that {@link Standby} starts for each of the benchmark's streams once {@code run} is dead. It passes its
 * standard input on to the user, and appends the lines to the spool.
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

    /** The arguments are the spool, and how the lines begin that the user did not ask for. */
    public static void main(String[] args) throws IOException {
        Spool spool = new Spool(
                Path.of(args[0]),
                Secrets.knowing(
                        Stream.of(System.getenv().getOrDefault(SECRETS, "").split(" ", -1))
                                .map(secret -> new String(Base64.getDecoder().decode(secret), UTF_8))
                                .toList()));
        LineFilter filter = new LineFilter(args[1]);
        LineSplitter splitter = new LineSplitter(Pipe.LONGEST_LINE_BYTES, line -> spool.add(line, true));
        Terminal terminal =
                new Terminal(new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err));
        byte[] buffer = new byte[8192];
        for (int count = System.in.read(buffer); count >= 0; count = System.in.read(buffer)) {
            splitter.add(buffer, count);
            byte[] shown = filter.pass(buffer, count);
            terminal.passOut(shown, shown.length);
        }
        terminal.passOut(filter.held(), filter.held().length);
        spool.add(splitter.rest(), false);
        if (!spool.flush()) {
            terminal.note("WARNING: cannot write " + args[0] + ", so the archive will lack the benchmark's last lines");
        }
    }
}

package dev.pgtremor.cli;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.console.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Goes through the common commands on a few made-up lines. The launcher runs it once, in a home of its own, for the JVM to
 * keep the classes that it loads ready for later starts.
 */
public final class Rehearsal {
    private static final String OUTPUT = """
        progress: 1.0 s, 100.0 tps, lat 1.000 ms stddev 0.500
        progress: 2.0 s, 101.0 tps, lat 1.000 ms stddev 0.500
        transaction type: <builtin: select only>
        number of clients: 1
        number of transactions actually processed: 201
        tps = TPS (without initial connection time)
        """;

    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException {
        Console console = Console.standard();
        Path home = new Home(System.getenv(), console).created().settings().home();
        String a = Files.writeString(home.resolve("a"), OUTPUT.replace("TPS", "100.5") + OUTPUT.replace("TPS", "102.5"))
                .toString();
        String b = Files.writeString(home.resolve("b"), OUTPUT.replace("TPS", "110.5") + OUTPUT.replace("TPS", "113.5"))
                .toString();
        String numbers =
                Files.writeString(home.resolve("numbers"), "100\n102\n99\n").toString();
        String table = Files.writeString(home.resolve("table"), "clients,a,b\n1,100,110\n2,200,221\n4,390,402\n")
                .toString();
        // Long enough for every detector to have its say.
        List<String> rows = IntStream.range(0, 100)
                .mapToObj(i -> "0 " + i + " 900 0 " + (1_700_000_000 + i) + " 5")
                .toList();
        String log = Files.write(home.resolve("log.1"), rows).toString();
        for (String[] command : new String[][] {
            {"compare", "--baseline", a, "--candidate", b},
            {"compare", "--baseline", numbers, "--candidate", numbers},
            {"compare", table, "--baseline", "a", "--candidate", "b", "--json"},
            {"analyze", log},
            {"run", "--db", "host=" + home, "--", "cat", a},
            {"analyze", "last", "--json"},
            {"runs"},
            {"export"},
            {"status", "--json"}
        }) {
            Main.run(command, System.getenv(), console);
        }
        System.exit(0);
    }
}

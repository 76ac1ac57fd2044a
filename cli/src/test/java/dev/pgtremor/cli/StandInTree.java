package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.postgres.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Stands in for PostgreSQL's source tree. Its configure and make install scripts that start this machine's programs. */
final class StandInTree {
    /** Server options with which every lookup reads the whole table. */
    static final String SLOW = "-c enable_indexscan=off -c enable_indexonlyscan=off -c enable_bitmapscan=off";

    private static final String CONFIGURE = """
            #!/bin/sh
            for word; do case $word in --prefix=*) prefix=${word#*=} ;; esac; done
            printf 'install:\\n\\tmkdir -p %s && cp -R bin %s\\n' "$prefix" "$prefix" >Makefile
            """;

    private StandInTree() {}

    /** Writes a tree whose server starts with these further options. */
    static void write(Path tree, String serverOptions) throws IOException {
        Installation real = Installation.find(new Settings(System.getenv()).postgresBin(), Shared.tools());
        String variables = real.environment().entrySet().stream()
                .map(variable -> variable.getKey() + "='" + variable.getValue() + "' ")
                .collect(joining());
        Path bin = Files.createDirectories(tree.resolve("bin"));
        script(tree.resolve("configure"), CONFIGURE);
        for (String program : List.of("initdb", "pgbench", "postgres")) {
            script(
                    bin.resolve(program),
                    "#!/bin/sh\nexec env " + variables + "'" + real.program(program) + "' \"$@\" "
                            + (program.equals("postgres") ? serverOptions : "") + "\n");
        }
    }

    private static void script(Path file, String text) throws IOException {
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}

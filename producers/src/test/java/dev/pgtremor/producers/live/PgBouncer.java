package dev.pgtremor.producers.live;

import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.programs.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real PgBouncer on loopback, in front of a server's database "postgres". */
final class PgBouncer implements AutoCloseable {
    final int port = Ports.anyFree();
    private final Tethered process;

    PgBouncer(ToolCache tools, Path folder, ThrowawayServer server, String settings) throws IOException {
        Path configuration = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                postgres = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_file = %s
                %s
                %s
                """.formatted(
                        server.port(),
                        port,
                        Files.writeString(folder.resolve("users"), "\"postgres\" \"" + server.password() + "\"\n"),
                        System.getProperty("user.name").equals("root") ? "user = nobody" : "",
                        settings));
        // As root it reads the users' file only after it has become nobody.
        folder.toFile().setExecutable(true, false);
        Path root = tools.unpacked(
                "pgbouncer", name -> name.matches("lib(event|c-ares|cares).*"), "Install PgBouncer's package.");
        ProcessBuilder command =
                new ProcessBuilder(root.resolve("usr/sbin/pgbouncer").toString(), configuration.toString());
        try (Stream<Path> folders =
                Files.find(root, 3, (path, file) -> path.toString().contains("-linux-gnu"))) {
            command.environment()
                    .put("LD_LIBRARY_PATH", folders.map(Path::toString).collect(Collectors.joining(":")));
        }
        Path log = folder.resolve("pgbouncer.log");
        process = Tethered.start(command, "KILL", log, null);
        Waiting.until(
                Duration.ofMinutes(1),
                () -> !process.alive() || Programs.endOf(log).contains("process up"));
        if (!process.alive()) {
            throw new IOException("PgBouncer did not start: " + Programs.endOf(log));
        }
    }

    @Override
    public void close() {
        process.close();
    }
}

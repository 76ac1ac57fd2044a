package dev.pgtremor.postgres;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.Waiting;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A new PostgreSQL cluster on a free loopback port. It is stopped and removed on close, or when this JVM dies.
 *
 * <p>Over TCP it demands a random password, so other users of the machine cannot get in.
 */
public final class ThrowawayServer implements AutoCloseable {
    private static final String USER = "postgres";
    private static final String DATABASE = "postgres";

    private static final Duration TIME_TO_START = Duration.ofSeconds(60);

    private final Installation installation;
    private final Path scratch;
    private final int port;
    private final String password;
    private final Tethered process;

    private ThrowawayServer(Installation installation, Path scratch, List<String> settings) throws IOException {
        this.installation = installation;
        this.scratch = scratch;
        password = UUID.randomUUID().toString();
        ServerAccount account = ServerAccount.choose();
        Installation reachable = account.reach(installation, scratch);
        Path passwordFile = Files.writeString(scratch.resolve("password"), password);
        account.give(scratch);
        account.give(passwordFile);
        Path data = scratch.resolve("data");
        Programs.run(prepare(
                        account,
                        reachable,
                        List.of(
                                reachable.program("initdb").toString(),
                                "-D",
                                data.toString(),
                                "-U",
                                USER,
                                "--pwfile=" + passwordFile,
                                "--auth-local=trust",
                                "--auth-host=md5",
                                "--no-sync",
                                "--no-locale",
                                "-E",
                                "UTF8")))
                .orFail("make a PostgreSQL cluster");
        port = Ports.anyFree();
        List<String> command = new ArrayList<>(List.of(
                reachable.program("postgres").toString(),
                "-D",
                data.toString(),
                "-p",
                String.valueOf(port),
                "-h",
                Ports.LOOPBACK,
                "-k",
                scratch.toString()));
        settings.forEach(setting -> command.addAll(List.of("-c", setting)));
        // Not in the scratch folder, which goes when the server does, just as its last words are wanted.
        Path log = Files.createTempFile("pgtremor-postgres-", ".log");
        try {
            process = Tethered.start(prepare(account, reachable, command), "QUIT", log, scratch);
            Waiting.until(TIME_TO_START, () -> !process.alive() || ready(log));
            if (!ready(log)) {
                process.close();
                throw Failure.unreachable("PostgreSQL did not start:\n" + Programs.endOf(log));
            }
        } finally {
            Files.delete(log);
        }
    }

    /** Starts one, with settings such as "max_connections=20". */
    public static ThrowawayServer start(Installation installation, List<String> settings) {
        Path scratch = Folders.createPrivate(Path.of(
                System.getProperty("java.io.tmpdir"),
                "pgtremor-postgres-" + Long.toHexString(new SecureRandom().nextLong())));
        boolean started = false;
        try {
            ThrowawayServer server = new ThrowawayServer(installation, scratch, settings);
            started = true;
            return server;
        } catch (IOException e) {
            throw Failure.unreachable("cannot set up a PostgreSQL cluster: " + Failure.reason(e), e);
        } finally {
            if (!started) {
                Folders.remove(scratch);
            }
        }
    }

    public int port() {
        return port;
    }

    public String password() {
        return password;
    }

    public Path socketFolder() {
        return scratch;
    }

    public String pgbench() {
        return installation.program("pgbench").toString();
    }

    /** This process's environment, with libpq's variables pointing here and nowhere else. */
    public Map<String, String> environment() {
        Map<String, String> environment = withoutLibpq(installation);
        environment.putAll(Map.of(
                "PGHOST",
                Ports.LOOPBACK,
                "PGPORT",
                String.valueOf(port),
                "PGUSER",
                USER,
                "PGDATABASE",
                DATABASE,
                "PGPASSWORD",
                password));
        return environment;
    }

    /** Makes pgbench's tables. */
    public void initialise(int scale) {
        ProcessBuilder init = new ProcessBuilder(pgbench(), "-i", "-q", "-s", String.valueOf(scale));
        init.environment().clear();
        init.environment().putAll(environment());
        Programs.run(init).orFail("make pgbench's tables");
    }

    @Override
    public void close() {
        process.close();
    }

    private static boolean ready(Path log) {
        return Programs.endOf(log).contains("ready to accept connections");
    }

    private static ProcessBuilder prepare(ServerAccount account, Installation installation, List<String> words) {
        ProcessBuilder program = account.command(words).directory(new File("/"));
        program.environment().clear();
        program.environment().putAll(withoutLibpq(installation));
        program.environment().put("LC_ALL", "C");
        return program;
    }

    private static Map<String, String> withoutLibpq(Installation installation) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeIf(name -> name.startsWith("PG") && !name.startsWith("PGTREMOR_"));
        environment.putAll(installation.environment());
        return environment;
    }
}

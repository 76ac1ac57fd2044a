package dev.pgtremor.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A new PostgreSQL cluster in a folder of its own, whose server can be started and stopped many times. The server ends
 * and the folder is removed on close, or when this JVM dies.
 *
 * <p>It listens on a free loopback port, where it demands a random password, so other users of the machine cannot get in.
 */
public final class ThrowawayCluster implements AutoCloseable {
    private static final String USER = "postgres";
    private static final String DATABASE = "postgres";

    /** Crash recovery, and the checkpoint of a shutdown, take minutes after a long write run. */
    private static final Duration TIME_TO_START_OR_STOP = Duration.ofMinutes(15);

    /** A socket's path has at most 107 bytes, and its own name takes up to 15. */
    private static final int LONGEST_SOCKET_FOLDER = 90;

    /** Does nothing until it is told to end, and then lets a dying server finish its last writes. */
    private static final String KEEPER = """
            trap 'kill $!; n=0; while [ -e "$0" ] && [ $n -lt 60 ]; do sleep 0.1; n=$((n + 1)); done; exit' TERM
            sleep 2147483647 & wait
            """;

    private final Installation installation;
    private final Installation reachable;
    private final ServerAccount account = ServerAccount.choose();
    private final String password = UUID.randomUUID().toString();
    private final Path scratch;
    private final Tethered keeper;
    private @Nullable Tethered server;
    private int port;

    /** Runs initdb in a new folder under this one. */
    public ThrowawayCluster(Installation installation, Path parent) {
        this.installation = installation;
        scratch = Folders.createPrivate(parent.toAbsolutePath()
                .resolve("pgtremor-postgres-" + Long.toHexString(new SecureRandom().nextLong())));
        keeper = Tethered.start(
                new ProcessBuilder("/bin/sh", "-c", KEEPER, pidFile().toString()),
                "TERM",
                Path.of("/dev/null"),
                scratch);
        try {
            reachable = account.reach(installation, scratch);
            initdb();
        } catch (RuntimeException e) {
            keeper.close();
            throw e;
        }
    }

    /**
     * Starts the server, and waits until it takes connections.
     *
     * @param settings such as "max_connections=20"
     * @param wrapper a command in front of the server's, such as numactl with its options
     */
    public void start(List<String> settings, List<String> wrapper) {
        port = Ports.anyFree();
        List<String> words = new ArrayList<>(List.of(
                reachable.program("postgres").toString(),
                "-D",
                dataFolder().toString(),
                "-p",
                String.valueOf(port),
                "-h",
                Ports.LOOPBACK,
                "-k",
                hasSocket() ? scratch.toString() : ""));
        settings.forEach(setting -> words.addAll(List.of("-c", setting)));
        ProcessBuilder command = prepare(words);
        command.command(
                Stream.concat(wrapper.stream(), command.command().stream()).toList());
        Folders.remove(log());
        Tethered started = Tethered.start(command, "QUIT", log(), null);
        server = started;
        Waiting.until(TIME_TO_START_OR_STOP, () -> !started.alive() || ready());
        if (!started.alive() || !ready()) {
            started.close();
            throw Failure.unreachable("PostgreSQL did not start:\n" + Programs.endOf(log()));
        }
    }

    /** Shuts the server down cleanly, so that the next start needs no recovery. */
    public void stop() {
        List<String> status = status();
        if (running() && !status.isEmpty()) {
            // To the postmaster itself, for a wrapper may not pass a signal on.
            Programs.run(new ProcessBuilder("/bin/sh", "-c", "kill -s INT \"$0\"", status.get(0)));
            Waiting.until(TIME_TO_START_OR_STOP, () -> !running());
        }
        if (server != null) {
            server.close();
        }
    }

    /**
     * Replaces the stopped server's data folder with a copy, which lies elsewhere on the disk and in the page cache. Where
     * there is no room for that, or it fails or is cancelled, the folder stays as it is.
     */
    public void renewDataFolder(BooleanSupplier cancelled) {
        Path copy = scratch.resolve("copy");
        Path complaints = scratch.resolve("copy.log");
        try (Stream<Path> files = Files.walk(dataFolder())) {
            long bytes = files.mapToLong(file -> file.toFile().length()).sum();
            if (Files.getFileStore(scratch).getUsableSpace() < 2 * bytes) {
                return;
            }
            boolean copied;
            try (Tethered cp = Tethered.start(
                    prepare(List.of("cp", "-a", "--reflink=never", dataFolder().toString(), copy.toString())),
                    "TERM",
                    complaints,
                    null)) {
                Waiting.until(TIME_TO_START_OR_STOP, () -> !cp.alive() || cancelled.getAsBoolean());
                copied = !cp.alive() && Files.size(complaints) == 0;
            }
            if (copied) {
                Folders.remove(dataFolder());
                Files.move(copy, dataFolder());
                // Or the kernel would write it out in the middle of a run.
                Programs.run(new ProcessBuilder("sync", "-f", dataFolder().toString()));
            }
        } catch (IOException e) {
            throw Failure.unreachable("cannot copy " + dataFolder() + " (" + Failure.reason(e) + ")", e);
        } finally {
            Folders.remove(copy);
            Folders.remove(complaints);
        }
    }

    /** The pid of the running server. */
    public OptionalLong postmaster() {
        List<String> status = status();
        return running() && !status.isEmpty() ? OptionalLong.of(Long.parseLong(status.get(0))) : OptionalLong.empty();
    }

    public boolean running() {
        return server != null && server.alive();
    }

    /** That of the latest start. */
    public int port() {
        return port;
    }

    public String password() {
        return password;
    }

    /** Null where the folder's path is too long for a socket. */
    public @Nullable Path socketFolder() {
        return hasSocket() ? scratch : null;
    }

    public Path dataFolder() {
        return scratch.resolve("data");
    }

    /** What the server has said since its latest start. */
    public Path log() {
        return scratch.resolve("server.log");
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

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
        // The keeper would wait for a file that a killed server leaves behind.
        Folders.remove(pidFile());
        keeper.close();
    }

    private void initdb() {
        Path passwordFile = scratch.resolve("password");
        try {
            Files.writeString(passwordFile, password);
            account.give(scratch);
            account.give(passwordFile);
        } catch (IOException e) {
            throw Failure.unreachable("cannot set up a PostgreSQL cluster: " + Failure.reason(e), e);
        }
        Programs.run(prepare(List.of(
                        reachable.program("initdb").toString(),
                        "-D",
                        dataFolder().toString(),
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
    }

    private boolean hasSocket() {
        return scratch.toString().getBytes(UTF_8).length <= LONGEST_SOCKET_FOLDER
                && !scratch.toString().contains(",");
    }

    /** The pid file says so from version 10 on, wherever the log goes. */
    private boolean ready() {
        List<String> status = status();
        return status.size() > 7
                ? status.get(7).startsWith("ready")
                : Programs.endOf(log()).contains("ready to accept connections");
    }

    /** The lines of the pid file; none if it is absent, or left from an earlier start. */
    private List<String> status() {
        try {
            List<String> lines = Files.readAllLines(pidFile());
            return lines.size() > 3 && lines.get(3).equals(String.valueOf(port)) ? lines : List.of();
        } catch (IOException absent) {
            return List.of();
        }
    }

    private Path pidFile() {
        return dataFolder().resolve("postmaster.pid");
    }

    private ProcessBuilder prepare(List<String> words) {
        ProcessBuilder program = account.command(words).directory(new File("/"));
        program.environment().clear();
        program.environment().putAll(withoutLibpq(reachable));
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

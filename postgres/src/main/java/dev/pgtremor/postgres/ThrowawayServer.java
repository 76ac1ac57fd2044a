package dev.pgtremor.postgres;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.programs.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A {@link ThrowawayCluster} in the system's temporary folder, started once. */
public final class ThrowawayServer implements AutoCloseable {
    private final Installation installation;
    private final ThrowawayCluster cluster;

    private ThrowawayServer(Installation installation, ThrowawayCluster cluster) {
        this.installation = installation;
        this.cluster = cluster;
    }

    /** Starts one, with settings such as "max_connections=20". */
    public static ThrowawayServer start(Installation installation, List<String> settings) {
        ThrowawayCluster cluster = new ThrowawayCluster(installation, Path.of(System.getProperty("java.io.tmpdir")));
        try {
            cluster.start(settings, List.of());
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
        return new ThrowawayServer(installation, cluster);
    }

    public int port() {
        return cluster.port();
    }

    public String password() {
        return cluster.password();
    }

    public Path socketFolder() {
        return requireNonNull(cluster.socketFolder(), "the temporary folder's path is too long for a socket");
    }

    public Path log() {
        return cluster.log();
    }

    public String pgbench() {
        return installation.program("pgbench").toString();
    }

    /** This process's environment, with libpq's variables pointing here and nowhere else. */
    public Map<String, String> environment() {
        return cluster.environment();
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
        cluster.close();
    }
}

package dev.pgtremor.infra;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/** A real influxd on loopback, which is started again whenever it dies. */
public final class Influxd implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Influxd.class);
    private static final Duration TIME_TO_START = Duration.ofMinutes(2);
    private static final String REMEDY =
            "influxd was not found. Install InfluxDB 1.x (apt install influxdb, brew install influxdb@1, or InfluxData's own package), and put influxd on PATH or name it in PGTREMOR_INFLUXD.";

    /**
     * Debian's build calls the first setting by the second name. The limits on tags and series are off, since each run and
     * each finding is a series of its own, and past a limit InfluxDB refuses new ones for good.
     */
    private static final String CONFIG = """
            reporting-disabled = true
            reporting-enabled = false
            bind-address = "127.0.0.1:0"
            [meta]
            dir = "meta"
            [data]
            dir = "data"
            wal-dir = "wal"
            query-log-enabled = false
            max-values-per-tag = 0
            max-series-per-database = 0
            [monitor]
            store-enabled = false
            [continuous_queries]
            enabled = false
            [subscriber]
            enabled = false
            [logging]
            level = "warn"
            suppress-logo = true
            [http]
            log-enabled = false
            pprof-enabled = false
            bind-address = "127.0.0.1:%s"
            """;

    private final Path program;
    private final Path folder;
    private final int port;
    private final Disposable supervisor;
    private Tethered process;
    private boolean closed;

    /** Starts it without waiting for it. */
    Influxd(Path program, Path folder, int port) throws IOException {
        this.program = program.toAbsolutePath();
        this.folder = configure(folder, port);
        this.port = port;
        Files.deleteIfExists(log());
        process = launch();
        supervisor = Schedulers.boundedElastic().schedulePeriodically(this::revive, 2, 2, TimeUnit.SECONDS);
    }

    /** Makes the folder, writes influxdb.conf into it, and returns it. influxd must be started in that folder. */
    public static Path configure(Path folder, int port) throws IOException {
        Files.writeString(Folders.createPrivate(folder).resolve("influxdb.conf"), CONFIG.formatted(port));
        return folder;
    }

    /** The one that the settings name; else the one on PATH, if it is a 1.x; else the distribution's. */
    public static Path find(@Nullable Path named, ToolCache cache) {
        if (named != null) {
            if (!Programs.runnable(named)) {
                throw Failure.badInput("the setting influxd names " + named
                        + ", which is no executable file. Correct it, or drop it to have influxd found or fetched.");
            }
            return named;
        }
        return Programs.onPath("influxd")
                .filter(found -> !Programs.run(new ProcessBuilder(found.toString(), "version"))
                        .output()
                        .matches("(?s)InfluxDB v?[2-9]\\..*"))
                .orElseGet(
                        () -> cache.unpacked("influxdb", name -> false, REMEDY).resolve("usr/bin/influxd"));
    }

    String url() {
        return "http://" + Ports.LOOPBACK + ":" + port;
    }

    synchronized void awaitReady(Influx client) {
        Waiting.until(TIME_TO_START, () -> !process.alive() || client.answers());
        if (!process.alive() || !client.answers()) {
            throw Failure.unreachable(program + " did not start. The end of " + log() + ":\n" + Programs.endOf(log()));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        supervisor.dispose();
        process.close();
        Orphans.end(folder);
    }

    private synchronized void revive() {
        if (!closed && !process.alive()) {
            LOG.warn("influxd died, and is started again");
            // It may be only the tether that died.
            Orphans.end(folder);
            try {
                process = launch();
            } catch (Failure e) {
                LOG.warn("influxd could not be started, and will be tried again: {}", e.getMessage());
            }
        }
    }

    private Tethered launch() {
        ProcessBuilder influxd = new ProcessBuilder(program.toString()).directory(folder.toFile());
        influxd.command().addAll(Orphans.ARGUMENTS);
        // These would override the file, and could open a port to the network.
        influxd.environment().keySet().removeIf(name -> name.startsWith("INFLUXDB_"));
        return Tethered.start(influxd, "TERM", log(), null);
    }

    private Path log() {
        return folder.resolve(StackFolder.INFLUXD_LOG);
    }
}

package dev.pgtremor.testbed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.programs.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;

/** A real Prometheus Alertmanager on loopback. */
public final class AlertmanagerProcess implements AutoCloseable {
    public static final String NOTIFYING_NOBODY = "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n";

    private static final String TEMPLATES = "/usr/share/prometheus/alertmanager";

    /** Of the same length, since it takes the other's place inside the program. */
    private static final String RELATIVE_TEMPLATES = "usr//share/prometheus/alertmanager";

    private final int port;
    private final Tethered process;

    /** Finds or fetches the program, and returns when it answers. */
    public AlertmanagerProcess(ToolCache tools, Path folder, int port, String configuration) throws IOException {
        this.port = port;
        Path program = Programs.onPath("prometheus-alertmanager")
                .or(() -> Programs.onPath("alertmanager"))
                .orElseGet(() -> tools.unpacked(
                                "prometheus-alertmanager", name -> false, "Install Prometheus Alertmanager.")
                        .resolve("usr/bin/prometheus-alertmanager"));
        // Debian's build has the path of its templates compiled in. A copy with a relative path needs no root.
        Path copy = Files.writeString(
                folder.resolve("alertmanager-program"),
                Files.readString(program, ISO_8859_1).replace(TEMPLATES, RELATIVE_TEMPLATES),
                ISO_8859_1);
        Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rwx------"));
        ProcessBuilder command = new ProcessBuilder(
                copy.toString(),
                "--config.file=" + Files.writeString(folder.resolve("alertmanager.yml"), configuration),
                "--storage.path=" + folder.resolve("alertmanager"),
                "--web.listen-address=" + Ports.LOOPBACK + ":" + port,
                "--cluster.listen-address=");
        Path log = folder.resolve("alertmanager.log");
        process = Tethered.start(
                command.directory(program.resolveSibling("../..").normalize().toFile()), "KILL", log, null);
        if (!Waiting.until(Duration.ofMinutes(2), () -> !process.alive() || answers()) || !process.alive()) {
            process.close();
            throw Failure.unreachable("Alertmanager did not start:\n" + Programs.endOf(log));
        }
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + port;
    }

    /** The alerts that are firing, as the JSON of its API. */
    public String activeAlerts() throws IOException {
        return Web.get(url() + "/api/v2/alerts");
    }

    @Override
    public void close() {
        process.close();
    }

    private boolean answers() {
        try {
            return activeAlerts().startsWith("[");
        } catch (IOException starting) {
            return false;
        }
    }
}

package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.testbed.Web;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** A real Alertmanager on loopback. */
final class AlertmanagerProcess implements AutoCloseable {
    static final String NOTIFYING_NOBODY = "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n";

    private final int port = TestPorts.next();
    private final Tethered process;

    /** Returns when it answers. */
    AlertmanagerProcess(Path folder, String config) throws IOException {
        Path program = find();
        // Debian's build has the folder of its templates compiled in. A copy with that path made relative needs no
        // root.
        Path copy = Files.writeString(
                folder.resolve("alertmanager-program"),
                Files.readString(program, ISO_8859_1)
                        .replace("/usr/share/prometheus/alertmanager", "usr//share/prometheus/alertmanager"),
                ISO_8859_1);
        Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rwx------"));
        ProcessBuilder command = new ProcessBuilder(
                        copy.toString(),
                        "--config.file=" + Files.writeString(folder.resolve("alertmanager.yml"), config),
                        "--storage.path=" + folder.resolve("alertmanager"),
                        "--web.listen-address=127.0.0.1:" + port,
                        "--cluster.listen-address=")
                .directory(program.resolveSibling("../..").normalize().toFile());
        Path log = folder.resolve("alertmanager.log");
        process = Tethered.start(command, "TERM", log, null);
        Product.eventually()
                .ignoreExceptions()
                .until(() -> !process.alive() || activeAlerts().startsWith("[]"));
        assertThat(process.alive()).as(() -> Programs.endOf(log)).isTrue();
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    /** The alerts that are firing, as JSON. */
    String activeAlerts() throws IOException {
        return Web.get(url() + "/api/v2/alerts");
    }

    @Override
    public void close() {
        process.close();
    }

    private static synchronized Path find() {
        return Programs.onPath("prometheus-alertmanager")
                .or(() -> Programs.onPath("alertmanager"))
                .orElseGet(() -> Shared.tools()
                        .unpacked("prometheus-alertmanager", name -> false, "Install Prometheus Alertmanager.")
                        .resolve("usr/bin/prometheus-alertmanager"));
    }
}

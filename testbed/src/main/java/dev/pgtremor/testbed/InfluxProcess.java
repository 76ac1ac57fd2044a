package dev.pgtremor.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Failure;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An influxd that demands a password, and keeps its data and its port from one start to the next. */
public final class InfluxProcess {
    private final Path program;
    private final Path folder;
    private final int port = Ports.anyFree();

    public InfluxProcess(Path program, Path folder) throws IOException {
        this.program = program;
        this.folder = Influxd.configure(folder, port);
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + port;
    }

    /** Returns when it answers. Closing the result kills it with {@code kill -9}. */
    public Tethered start() {
        ProcessBuilder command =
                new ProcessBuilder(program.toString(), "run", "-config", "influxdb.conf").directory(folder.toFile());
        command.environment().put("INFLUXDB_HTTP_AUTH_ENABLED", "true");
        Tethered influxd = Tethered.start(command, "KILL", folder.resolve("influxd.log"), null);
        try (Influx client = new Influx(url())) {
            if (!Waiting.until(Duration.ofMinutes(2), client::answers)) {
                throw Failure.unreachable("influxd did not start:\n" + Programs.endOf(folder.resolve("influxd.log")));
            }
        }
        return influxd;
    }

    /** Makes the database, an administrator, and a user for each right, such as READ. */
    public void setUp(Influx.Login admin, Map<String, Influx.Login> usersByRight) throws IOException {
        List<String> statements =
                new ArrayList<>(List.of(create(admin) + " WITH ALL PRIVILEGES", "CREATE DATABASE pgtremor"));
        usersByRight.forEach(
                (right, user) -> statements.add(create(user) + "; GRANT " + right + " ON pgtremor TO " + user.user()));
        for (String statement : statements) {
            String answer = Web.get(url() + "/query?u=" + admin.user() + "&p=" + admin.password() + "&q="
                    + URLEncoder.encode(statement, UTF_8));
            if (answer.contains("error")) {
                throw Failure.unreachable("InfluxDB was not set up: " + answer);
            }
        }
    }

    private static String create(Influx.Login login) {
        return "CREATE USER " + login.user() + " WITH PASSWORD '" + login.password() + "'";
    }
}

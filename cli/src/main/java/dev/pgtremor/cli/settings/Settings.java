package dev.pgtremor.cli.settings;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.infra.PortChoice;
import dev.pgtremor.sinks.alerts.Recipient;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.sweep.yaml.RawValue;
import dev.pgtremor.sweep.yaml.Section;
import dev.pgtremor.transport.KafkaSettings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One home and its settings. Each key of config.yaml is also a variable: kafka_port is PGTREMOR_KAFKA_PORT. */
public final class Settings {
    private static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "kafka",
                            "kafka_port",
                            "influxdb_port",
                            "influxd",
                            "postgres_bin",
                            "sample",
                            "pause_floor_ms",
                            "alerts",
                            "page_port",
                            "grafana",
                            "flink",
                            "influxdb",
                            "health_port"),
                    Logins.KEYS.stream())
            .toList();

    /** Any faster, and the sampler would be a load of its own. */
    private static final Duration SHORTEST_SAMPLE_PERIOD = Duration.ofMillis(100);

    private final Map<String, String> environment;
    private final Path home;
    private final Section config;

    public Settings(Map<String, String> environment) {
        this.environment = environment;
        home = variable("PGTREMOR_HOME")
                .map(Path::of)
                .orElseGet(() -> xdg("XDG_DATA_HOME", ".local/share"))
                .toAbsolutePath()
                .normalize();
        config = Section.read(home.resolve("config.yaml"), KEYS);
    }

    public static Settings load() {
        return new Settings(System.getenv());
    }

    public Path home() {
        return home;
    }

    public Path toolCache() {
        return xdg("XDG_CACHE_HOME", ".cache").resolve("tools");
    }

    /** The address of a pipeline other than this home's local stack. */
    public Optional<String> remoteKafka() {
        return value("kafka").map(value -> {
            if (!value.text().matches("[\\w.:\\[\\]-]+:\\d+(,\\s*[\\w.:\\[\\]-]+:\\d+)*")) {
                throw Failure.badInput(value.origin() + ": expected HOST:PORT, or several with commas between");
            }
            return value.text();
        });
    }

    /** That pipeline, with what it takes to get in. The local stack needs no login, and is given none. */
    public Optional<KafkaSettings> remotePipeline() {
        return remoteKafka().map(address -> new KafkaSettings(address, logins().kafka()));
    }

    public PortChoice kafkaPort() {
        return port("kafka_port", 9092);
    }

    public PortChoice influxdbPort() {
        return port("influxdb_port", 8086);
    }

    public PortChoice pagePort() {
        return port("page_port", 8470);
    }

    /** A health check asks at a fixed place, so this one never moves to a free port. */
    public PortChoice healthPort() {
        return new PortChoice(
                "health_port", 8471, value("health_port").map(RawValue::port).orElse(8471));
    }

    /** Where the dashboards are provisioned, without a closing slash. */
    public Optional<String> grafana() {
        return value("grafana")
                .map(value -> plainAddress(value, "Grafana's URL").toString().replaceFirst("/+$", ""));
    }

    /** The JobManager's REST address. */
    public URI flink() {
        return plainAddress(value("flink").orElse(new RawValue("http://127.0.0.1:8081", "")), "Flink's URL");
    }

    /** The InfluxDB of "serve sinks". The local stack has its own. */
    public URI influxdb() {
        return plainAddress(value("influxdb").orElse(new RawValue("http://127.0.0.1:8086", "")), "InfluxDB's URL");
    }

    /** Nothing where the default stands in. */
    public Optional<URI> namedFlink() {
        return value("flink").map(named -> flink());
    }

    public Optional<URI> namedInfluxdb() {
        return value("influxdb").map(named -> influxdb());
    }

    public Optional<Influx.Login> influxdbLogin() {
        return logins().influxdbLogin();
    }

    public Optional<Influx.Credentials> influxdbCredentials() {
        return logins().influxdb();
    }

    /** The variables that are read as settings. */
    public static List<String> variables() {
        return Stream.concat(Stream.of("home"), KEYS.stream().filter(key -> !key.equals("alerts")))
                .map(Settings::variableOf)
                .toList();
    }

    public @Nullable Path influxd() {
        return path("influxd");
    }

    public @Nullable Path postgresBin() {
        return path("postgres_bin");
    }

    /** Null for no samples. */
    public @Nullable Duration samplePeriod(@Nullable String flag) {
        RawValue value = value("--sample", flag, "sample").orElse(new RawValue("1s", ""));
        if (value.text().equals("off")) {
            return null;
        }
        if (value.duration().compareTo(SHORTEST_SAMPLE_PERIOD) < 0) {
            throw value.wrong("'off', or a period of at least 100ms");
        }
        return value.duration();
    }

    public double pauseFloorMs(@Nullable String flag) {
        return value("--pause-floor-ms", flag, "pause_floor_ms")
                .map(RawValue::number)
                .orElse(RunStart.DEFAULT_PAUSE_FLOOR_MS);
    }

    /** The folder that notes what each receiver has been told, and what it has yet to get. */
    public Path alertLedgers() {
        return home.resolve("alerts");
    }

    /** Whether any are listed, even with a mistake. */
    public boolean hasRecipients() {
        try {
            return !recipients().isEmpty();
        } catch (Failure namedByWhatSends) {
            return true;
        }
    }

    public List<Recipient> recipients() {
        return Recipients.in(config, environment);
    }

    private PortChoice port(String key, int usual) {
        return new PortChoice(key, usual, value(key).map(RawValue::port).orElse(null));
    }

    private @Nullable Path path(String key) {
        return value(key).map(value -> Path.of(value.text())).orElse(null);
    }

    private Optional<RawValue> value(String flagName, @Nullable String flag, String key) {
        return flag == null ? value(key) : Optional.of(new RawValue(flag, flagName));
    }

    private Optional<RawValue> value(String key) {
        return inEnvironment(key).or(() -> config.value(key));
    }

    private Optional<RawValue> inEnvironment(String key) {
        return variable(variableOf(key)).map(text -> new RawValue(text, variableOf(key)));
    }

    private Logins logins() {
        return new Logins(this::inEnvironment, config, home);
    }

    private static String variableOf(String key) {
        return "PGTREMOR_" + key.toUpperCase(Locale.ROOT);
    }

    /** One that messages and links may show. */
    private static URI plainAddress(RawValue value, String what) {
        URI url = value.webAddress(what);
        if (url.getUserInfo() != null || url.getQuery() != null) {
            throw Failure.badInput(value.origin() + ": " + what + " must hold no user, password or query");
        }
        return url;
    }

    private Path xdg(String name, String usual) {
        return variable(name)
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElseGet(() -> Path.of(variable("HOME").orElse(System.getProperty("user.home")), usual))
                .resolve("pgtremor");
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(text -> !text.isEmpty());
    }
}

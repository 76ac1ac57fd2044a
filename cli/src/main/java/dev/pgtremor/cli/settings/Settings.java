package dev.pgtremor.cli.settings;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.infra.PortChoice;
import dev.pgtremor.sinks.alerts.Recipient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One home and its settings. Each key of config.yaml is also a variable: kafka_port is PGTREMOR_KAFKA_PORT. */
public final class Settings {
    private static final List<String> KEYS = List.of(
            "kafka", "kafka_port", "influxdb_port", "influxd", "postgres_bin", "sample", "pause_floor_ms", "alerts");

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

    public PortChoice kafkaPort() {
        return port("kafka_port", 9092);
    }

    public PortChoice influxdbPort() {
        return port("influxdb_port", 8086);
    }

    public @Nullable Path influxd() {
        return path("influxd");
    }

    public @Nullable Path postgresBin() {
        return path("postgres_bin");
    }

    /** Null for no samples. */
    public @Nullable Duration samplePeriod(@Nullable String flag) {
        Value value = value("--sample", flag, "sample").orElse(new Value("1s", ""));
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
                .map(Value::number)
                .orElse(RunStart.DEFAULT_PAUSE_FLOOR_MS);
    }

    public List<Recipient> recipients() {
        return Recipients.in(config, environment);
    }

    private PortChoice port(String key, int usual) {
        return new PortChoice(key, usual, value(key).map(Value::port).orElse(null));
    }

    private @Nullable Path path(String key) {
        return value(key).map(value -> Path.of(value.text())).orElse(null);
    }

    private Optional<Value> value(String flagName, @Nullable String flag, String key) {
        return flag == null ? value(key) : Optional.of(new Value(flag, flagName));
    }

    private Optional<Value> value(String key) {
        String name = "PGTREMOR_" + key.toUpperCase(Locale.ROOT);
        return variable(name).map(text -> new Value(text, name)).or(() -> config.value(key));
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

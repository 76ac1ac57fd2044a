package dev.pgtremor.cli.settings;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.producers.text.Lines;
import dev.pgtremor.producers.text.SavedText;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.sweep.yaml.RawValue;
import dev.pgtremor.sweep.yaml.Section;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What it takes to get into other people's Kafka and InfluxDB. No message repeats a secret, or a line of a file. */
final class Logins {
    static final List<String> KEYS = List.of(
            "kafka_properties",
            "kafka_user",
            "kafka_password",
            "kafka_password_file",
            "influxdb_user",
            "influxdb_password",
            "influxdb_password_file",
            "influxdb_token",
            "influxdb_token_file");

    /** Room for a chain of certificates. */
    private static final int LARGEST_FILE = 1 << 20;

    private static final String JAAS = "sasl.jaas.config";

    private final Function<String, Optional<RawValue>> variables;
    private final Section config;
    private final Path home;

    Logins(Function<String, Optional<RawValue>> variables, Section config, Path home) {
        this.variables = variables;
        this.config = config;
        this.home = home;
    }

    /** The client properties of the file, with the login of kafka_user if there is one. */
    Map<String, String> kafka() {
        Map<String, String> properties =
                new HashMap<>(file("kafka_properties").map(Logins::properties).orElse(Map.of()));
        pair("kafka").ifPresent(login -> {
            // Unless told otherwise, a password does not cross the network in the clear.
            properties.putIfAbsent("security.protocol", "SASL_SSL");
            String mechanism = properties.computeIfAbsent("sasl.mechanism", absent -> "PLAIN");
            if (!mechanism.matches("PLAIN|SCRAM-SHA-(256|512)")) {
                throw Failure.badInput("kafka_user goes with the sasl.mechanism PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512;"
                        + " for another, put " + JAAS + " into the properties");
            }
            properties.put(
                    JAAS,
                    "org.apache.kafka.common.security."
                            + (mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule")
                            + " required username=" + quoted(login.getKey()) + " password=" + quoted(login.getValue())
                            + ";");
        });
        return properties;
    }

    Optional<Influx.Login> influxdbLogin() {
        return pair("influxdb").map(login -> new Influx.Login(login.getKey(), login.getValue()));
    }

    Optional<Influx.Credentials> influxdb() {
        Optional<RawValue> token = secret("influxdb_token");
        if (token.isEmpty()) {
            return influxdbLogin().map(Influx.Credentials.class::cast);
        }
        if (influxdbLogin().isPresent()) {
            throw Failure.badInput("InfluxDB takes influxdb_token or influxdb_user, and both are set");
        }
        if (!token.get().text().strip().matches("\\p{Graph}+")) {
            throw Failure.badInput(token.get().origin() + ": a token is one word of ASCII letters, digits and signs");
        }
        return Optional.of(new Influx.Token(token.get().text().strip()));
    }

    private Optional<Map.Entry<String, String>> pair(String service) {
        Optional<RawValue> user = variables.apply(service + "_user").or(() -> config.value(service + "_user"));
        Optional<RawValue> password = secret(service + "_password");
        if (user.isPresent() != password.isPresent()) {
            throw Failure.badInput(
                    "the settings " + service + "_user and " + service + "_password go together, and only one is set");
        }
        return user.map(name -> Map.entry(name.text(), password.orElseThrow().text()));
    }

    /** From the setting itself, or from the file that its twin names. Either variable beats both keys. */
    private Optional<RawValue> secret(String key) {
        String twin = key + "_file";
        Function<String, Optional<RawValue>> layer =
                variables.apply(key).isPresent() || variables.apply(twin).isPresent() ? variables : config::value;
        if (layer.apply(key).isPresent() && layer.apply(twin).isPresent()) {
            throw Failure.badInput("the settings " + key + " and " + twin + " are both set; keep one");
        }
        return layer.apply(key).or(() -> file(twin).map(Logins::onlyLine));
    }

    /** The text of the file that a setting names. In config.yaml, a relative path starts at the home. */
    private Optional<RawValue> file(String key) {
        return variables
                .apply(key)
                .map(named -> read(Path.of(""), named))
                .or(() -> config.value(key).map(named -> read(home, named)));
    }

    private static RawValue read(Path base, RawValue named) {
        try (Lines lines = new Lines(SavedText.open(base.resolve(named.text())))) {
            StringBuilder text = new StringBuilder();
            for (String line = lines.next(); line != null; line = lines.next()) {
                if (text.append(line).append('\n').length() > LARGEST_FILE) {
                    throw Failure.badInput(named.origin() + ": the file is larger than 1 MB");
                }
            }
            return new RawValue(text.toString(), named.origin());
        } catch (IOException | InvalidPathException e) {
            // Not even the name is shown: it may be the secret itself, put into the wrong setting.
            throw Failure.badInput(named.origin() + ": the file that it names "
                    + (e instanceof NoSuchFileException
                            ? "does not exist"
                            : e instanceof AccessDeniedException ? "may not be read" : "is no text file"));
        }
    }

    private static RawValue onlyLine(RawValue file) {
        List<String> lines = file.text().lines().filter(line -> !line.isBlank()).toList();
        if (lines.size() != 1) {
            throw Failure.badInput(file.origin() + ": the file must hold the secret alone, on one line, and has "
                    + Figures.count(lines.size(), "line"));
        }
        return new RawValue(lines.get(0).strip(), file.origin());
    }

    private static Map<String, String> properties(RawValue file) {
        Properties read = new Properties();
        try {
            read.load(new StringReader(file.text()));
        } catch (IOException | IllegalArgumentException e) {
            throw Failure.badInput(file.origin() + ": the file has a broken \\u escape; write a backslash twice");
        }
        if (!read.stringPropertyNames().stream().allMatch(name -> name.matches("[a-z][\\w.-]*"))) {
            throw Failure.badInput(file.origin()
                    + ": expected lines such as 'security.protocol=SSL'; a value goes on past a line that ends in \\");
        }
        return read.stringPropertyNames().stream()
                .collect(Collectors.toMap(
                        name -> name, name -> read.getProperty(name).strip()));
    }

    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}

package dev.pgtremor.producers.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database and the way in. Its text form never shows the password. */
public final class Database {
    private static final Map<String, String> VARIABLES = Map.ofEntries(
            Map.entry("host", "PGHOST"),
            Map.entry("hostaddr", "PGHOSTADDR"),
            Map.entry("port", "PGPORT"),
            Map.entry("user", "PGUSER"),
            Map.entry("dbname", "PGDATABASE"),
            Map.entry("password", "PGPASSWORD"),
            Map.entry("passfile", "PGPASSFILE"),
            Map.entry("options", "PGOPTIONS"),
            Map.entry("sslmode", "PGSSLMODE"),
            Map.entry("sslrootcert", "PGSSLROOTCERT"),
            Map.entry("sslcert", "PGSSLCERT"),
            Map.entry("sslkey", "PGSSLKEY"));

    /** Where packaged builds put the socket, and where a build from source does. */
    private static final List<String> SOCKET_FOLDERS = List.of("/var/run/postgresql", "/run/postgresql", "/tmp");

    private static final String CONNECT_TIMEOUT_S = "3";
    private static final String ANSWER_TIMEOUT_S = "10";

    private final Map<String, String> keywords;

    private Database(Map<String, String> keywords) {
        this.keywords = keywords;
    }

    /** In libpq's order: a connection string in place of the database's name, the other arguments, the service file, the environment, the defaults. */
    public static Database of(Map<String, String> arguments, Map<String, String> environment) {
        Map<String, String> keywords = new HashMap<>(arguments);
        // pgbench itself passes PGDATABASE as the name, so that may be a connection string too.
        String name = requireNonNullElse(keywords.remove("dbname"), environment.getOrDefault("PGDATABASE", ""));
        keywords.putAll(ConnectionString.parse(name));
        keywords.values().removeIf(String::isEmpty);
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        String service = keywords.getOrDefault("service", environment.get("PGSERVICE"));
        if (service != null) {
            LibpqFiles.service(
                            Path.of(environment.getOrDefault(
                                    "PGSERVICEFILE",
                                    home.resolve(".pg_service.conf").toString())),
                            service)
                    .forEach(keywords::putIfAbsent);
        }
        VARIABLES.forEach((keyword, variable) -> {
            String value = environment.getOrDefault(variable, "");
            if (!value.isEmpty() && !(keyword.equals("dbname") && value.equals(name))) {
                keywords.putIfAbsent(keyword, value);
            }
        });
        // Of a list of hosts, libpq takes the first that answers. We take the first.
        List.of("host", "hostaddr", "port")
                .forEach(list -> keywords.computeIfPresent(
                        list, (keyword, value) -> value.startsWith(",") ? null : value.split(",", -1)[0]));
        keywords.putIfAbsent("port", "5432");
        keywords.putIfAbsent("user", System.getProperty("user.name"));
        Database database = new Database(keywords);
        keywords.putIfAbsent("dbname", database.get("user"));
        keywords.putIfAbsent("host", keywords.getOrDefault("hostaddr", database.defaultSocketFolder()));
        Path passwords = Path.of(
                keywords.getOrDefault("passfile", home.resolve(".pgpass").toString()));
        String host = database.get("host");
        Set<String> hostNames = SOCKET_FOLDERS.contains(host) ? Set.of(host, "localhost") : Set.of(host);
        LibpqFiles.password(
                        passwords,
                        List.of(
                                hostNames,
                                Set.of(database.get("port")),
                                Set.of(database.get("dbname")),
                                Set.of(database.get("user"))))
                .ifPresent(password -> keywords.putIfAbsent("password", password));
        return database;
    }

    /** Whether the environment names a server or a database at all. */
    public static boolean namedIn(Map<String, String> environment) {
        return Stream.of("PGHOST", "PGHOSTADDR", "PGPORT", "PGDATABASE", "PGSERVICE")
                .anyMatch(environment::containsKey);
    }

    public boolean bySocket() {
        return get("host").startsWith("/") && !keywords.containsKey("hostaddr");
    }

    /** The host name or address to connect to over TCP. */
    public String address() {
        return keywords.getOrDefault("hostaddr", get("host"));
    }

    public @Nullable String password() {
        return keywords.get("password");
    }

    public Connection connect(String applicationName) throws SQLException {
        // pgjdbc sends the JVM's time zone, and a server that does not know its name refuses. All of them know GMT.
        TimeZone.setDefault(TimeZone.getTimeZone("GMT"));
        Properties properties = new Properties();
        Stream.of("user", "password", "options", "sslmode", "sslrootcert", "sslcert", "sslkey")
                .filter(keywords::containsKey)
                .forEach(keyword -> properties.put(keyword, get(keyword)));
        properties.putAll(Map.of(
                "ApplicationName",
                applicationName,
                "connectTimeout",
                CONNECT_TIMEOUT_S,
                "socketTimeout",
                ANSWER_TIMEOUT_S,
                "assumeMinServerVersion",
                "9.4"));
        String host = address().contains(":") ? "[" + address() + "]" : address();
        if (bySocket()) {
            host = "localhost";
            properties.putAll(Map.of(
                    "socketFactory",
                    "org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg",
                    "socketFactoryArg",
                    socketIn(get("host")).toString(),
                    "sslmode",
                    "disable"));
        }
        return DriverManager.getConnection(
                "jdbc:postgresql://" + host + ":" + get("port") + "/" + URLEncoder.encode(get("dbname"), UTF_8),
                properties);
    }

    @Override
    public String toString() {
        return get("user") + "@" + address() + ":" + get("port") + "/" + get("dbname");
    }

    private String defaultSocketFolder() {
        return SOCKET_FOLDERS.stream()
                .filter(folder -> Files.exists(socketIn(folder)))
                .findFirst()
                .orElse(SOCKET_FOLDERS.get(0));
    }

    private Path socketIn(String folder) {
        return Path.of(folder, ".s.PGSQL." + get("port"));
    }

    private String get(String keyword) {
        return keywords.getOrDefault(keyword, "");
    }
}

package dev.pgtremor.producers.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database and the way in. Its text form never shows the password. Where it has a list of hosts, the accessors tell of
 * the first, and {@link #reach} of the one that was chosen.
 */
public final class Database {
    private static final String CONNECT_TIMEOUT_S = "3";
    private static final String ANSWER_TIMEOUT_S = "10";

    /** After these libpq tries the next host: nothing answered, or the server is starting or stopping. */
    private static final String TRY_NEXT = "08001|08006|57P03";

    /** What each value of target_session_attrs asks of a server. */
    private static final Map<String, String> TARGETS = Map.of(
            "read-write", "current_setting('transaction_read_only') = 'off'",
            "read-only", "current_setting('transaction_read_only') = 'on'",
            "primary", "not pg_is_in_recovery()",
            "standby", "pg_is_in_recovery()");

    /** A connection, and the database with the one host that took it. */
    public record Reached(Database database, Connection connection) {}

    private final List<Map<String, String>> hosts;

    private Database(List<Map<String, String>> hosts) {
        this.hosts = hosts;
    }

    /** Where libpq would connect, given these keywords and these variables. */
    public static Database of(Map<String, String> arguments, Map<String, String> environment) {
        return of(arguments, environment, ClientBuild.PACKAGED);
    }

    static Database of(Map<String, String> arguments, Map<String, String> environment, ClientBuild build) {
        return new Database(Keywords.ofEachHost(arguments, environment, build));
    }

    /** Whether the environment names a server or a database at all. */
    public static boolean namedIn(Map<String, String> environment) {
        return Stream.of("PGHOST", "PGHOSTADDR", "PGPORT", "PGDATABASE", "PGSERVICE")
                .anyMatch(environment::containsKey);
    }

    public boolean bySocket() {
        return get("host").startsWith("/") && get("hostaddr").isEmpty();
    }

    /** The host name or address to connect to over TCP. */
    public String address() {
        return get("hostaddr").isEmpty() ? get("host") : get("hostaddr");
    }

    public int port() {
        return Integer.parseInt(get("port"));
    }

    public String user() {
        return get("user");
    }

    public String name() {
        return get("dbname");
    }

    public @Nullable String password() {
        return hosts.get(0).get("password");
    }

    /** The application_name that the keywords give a client, in place of its own. */
    public Optional<String> application() {
        return Optional.ofNullable(hosts.get(0).get("application_name"));
    }

    /** Whether both have the same hosts and ports, whatever their roles and databases. */
    public boolean sameAddress(Database other) {
        return addresses().equals(other.addresses());
    }

    /** Why {@link #connect} would not go where libpq goes, or would trust a server that libpq refuses. */
    public Optional<String> unlikeLibpq() {
        if (hosts.size() > 1 && get("load_balance_hosts").equals("random")) {
            return Optional.of("load_balance_hosts spreads the clients over several servers");
        }
        return each().flatMap(host -> Safeguards.unsupported(host.hosts.get(0), host.bySocket()).stream())
                .findFirst()
                .map(keyword -> "the connection asks for " + keyword + ", which the JDBC driver cannot obey");
    }

    public Connection connect(String applicationName) throws SQLException {
        return reach(applicationName).connection();
    }

    /** Connects to the first host that answers and is what target_session_attrs asks for. */
    public Reached reach(String applicationName) throws SQLException {
        String target = get("target_session_attrs");
        SQLException last = new SQLException("no host is " + target + ", as target_session_attrs asks", "08001");
        for (String wanted : target.equals("prefer-standby") ? List.of("standby", "any") : List.of(target)) {
            for (Database host : each().toList()) {
                try {
                    Connection connection = host.open(applicationName, TARGETS.get(wanted));
                    if (connection != null) {
                        return new Reached(host, connection);
                    }
                } catch (SQLException e) {
                    if (!String.valueOf(e.getSQLState()).matches(TRY_NEXT)) {
                        throw e;
                    }
                    last = e;
                }
            }
        }
        throw last;
    }

    @Override
    public String toString() {
        return user() + "@" + addresses() + "/" + name();
    }

    /** Null if the server does not meet the condition. */
    private @Nullable Connection open(String applicationName, @Nullable String condition) throws SQLException {
        Connection connection = open(applicationName);
        if (condition == null) {
            return connection;
        }
        boolean met = false;
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select " + condition)) {
            met = row.next() && row.getBoolean(1);
            return met ? connection : null;
        } finally {
            if (!met) {
                connection.close();
            }
        }
    }

    private Connection open(String applicationName) throws SQLException {
        // pgjdbc sends the JVM's time zone, and a server that does not know its name refuses. All of them know GMT.
        TimeZone.setDefault(TimeZone.getTimeZone("GMT"));
        Properties properties = new Properties();
        Stream.of("user", "password", "options")
                .filter(hosts.get(0)::containsKey)
                .forEach(keyword -> properties.put(keyword, get(keyword)));
        properties.putAll(Safeguards.properties(hosts.get(0), bySocket()));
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
                    Keywords.socketIn(get("host"), get("port")).toString()));
        }
        return DriverManager.getConnection(
                "jdbc:postgresql://" + host + ":" + port() + "/" + URLEncoder.encode(name(), UTF_8), properties);
    }

    private Stream<Database> each() {
        return hosts.stream().map(host -> new Database(List.of(host)));
    }

    private String addresses() {
        return each().map(host -> host.address() + ":" + host.port()).collect(joining(","));
    }

    private String get(String keyword) {
        return hosts.get(0).getOrDefault(keyword, "");
    }
}

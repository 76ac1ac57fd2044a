package dev.pgtremor.producers.libpq;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers libpq's keywords from all the places that libpq takes them from. */
final class Keywords {
    /** Their variables are PG and the keyword, in capitals and without underscores. */
    private static final List<String> FROM_VARIABLES = List.of(("host hostaddr port user password passfile options"
                    + " target_session_attrs load_balance_hosts channel_binding require_auth requirepeer gssencmode"
                    + " krbsrvname sslmode sslnegotiation sslrootcert sslcert sslkey sslcertmode sslcrl sslcrldir"
                    + " ssl_min_protocol_version ssl_max_protocol_version")
            .split(" "));

    private Keywords() {}

    /**
     * The keywords for each host of the list, in its order. They come, as in libpq, from a connection string in place of
     * the database's name, the other arguments, the service file, the environment, and the defaults.
     */
    static List<Map<String, String>> ofEachHost(
            Map<String, String> arguments, Map<String, String> environment, ClientBuild build) {
        Map<String, String> keywords = new HashMap<>(arguments);
        // pgbench itself passes PGDATABASE as the name, so that may be a connection string too.
        String named = environment.getOrDefault("PGDATABASE", "");
        String name = requireNonNullElse(keywords.remove("dbname"), named);
        keywords.putAll(ConnectionString.parse(name));
        keywords.values().removeIf(String::isEmpty);
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        String service = keywords.getOrDefault("service", environment.getOrDefault("PGSERVICE", ""));
        if (!service.isEmpty()) {
            service(service, environment, home, build).forEach(keywords::putIfAbsent);
        }
        FROM_VARIABLES.forEach(keyword -> keywords.putIfAbsent(
                keyword,
                environment.getOrDefault("PG" + keyword.replace("_", "").toUpperCase(Locale.ROOT), "")));
        keywords.putIfAbsent("application_name", environment.getOrDefault("PGAPPNAME", ""));
        keywords.putIfAbsent("dbname", named.equals(name) ? "" : named);
        keywords.values().removeIf(String::isEmpty);
        if ("1".equals(keywords.getOrDefault("requiressl", environment.get("PGREQUIRESSL")))) {
            keywords.putIfAbsent("sslmode", "require");
        }
        keywords.putIfAbsent("user", System.getProperty("user.name"));
        keywords.putIfAbsent("dbname", keywords.getOrDefault("user", ""));
        keywords.putIfAbsent("passfile", home.resolve(".pgpass").toString());
        Map.of("sslrootcert", "root.crt", "sslcrl", "root.crl").forEach((keyword, file) -> {
            Path usual = home.resolve(".postgresql").resolve(file);
            if (Files.exists(usual)) {
                keywords.putIfAbsent(keyword, usual.toString());
            }
        });
        return split(keywords, build);
    }

    static Path socketIn(String folder, String port) {
        return Path.of(folder, ".s.PGSQL." + port);
    }

    /** The user's file goes before the system's. To fall back on the defaults would be to watch another server. */
    private static Map<String, String> service(
            String name, Map<String, String> environment, Path home, ClientBuild build) {
        Path own = Path.of(environment.getOrDefault(
                "PGSERVICEFILE", home.resolve(".pg_service.conf").toString()));
        Stream<Path> folders = environment.containsKey("PGSYSCONFDIR")
                ? Stream.of(Path.of(environment.get("PGSYSCONFDIR")))
                : build.configFolders().stream();
        return Stream.concat(Stream.of(own), folders.map(folder -> folder.resolve("pg_service.conf")))
                .map(file -> LibpqFiles.service(file, name))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow(() -> Failure.badInput("the service " + Figures.printable(name) + " is neither in " + own
                        + " nor in the system's pg_service.conf, whose folder PGSYSCONFDIR can name"));
    }

    private static List<Map<String, String>> split(Map<String, String> keywords, ClientBuild build) {
        String[] names = keywords.getOrDefault("host", "").split(",", -1);
        String[] addresses = keywords.getOrDefault("hostaddr", "").split(",", -1);
        String[] ports = keywords.getOrDefault("port", "").split(",", -1);
        List<Map<String, String>> hosts = new ArrayList<>();
        for (int i = 0; i < Math.max(names.length, addresses.length); i++) {
            String port = item(ports, ports.length == 1 ? 0 : i).orElse("5432");
            if (!port.matches("\\d{1,5}")) {
                throw Failure.badInput("the database's port is not a number");
            }
            Optional<String> address = item(addresses, i);
            String name = item(names, i).or(() -> address).orElseGet(() -> defaultSocketFolder(port, build));
            Map<String, String> host = new HashMap<>(keywords);
            host.putAll(Map.of("host", name, "port", port));
            host.compute("hostaddr", (keyword, list) -> address.orElse(null));
            LibpqFiles.password(
                            Path.of(host.getOrDefault("passfile", "")),
                            List.of(
                                    build.socketFolders().contains(name) ? Set.of(name, "localhost") : Set.of(name),
                                    Set.of(port),
                                    Set.of(host.getOrDefault("dbname", "")),
                                    Set.of(host.getOrDefault("user", ""))))
                    .ifPresent(password -> host.putIfAbsent("password", password));
            hosts.add(host);
        }
        return hosts;
    }

    private static Optional<String> item(String[] list, int index) {
        return Stream.of(list).skip(index).findFirst().map(String::strip).filter(item -> !item.isEmpty());
    }

    private static String defaultSocketFolder(String port, ClientBuild build) {
        return build.socketFolders().stream()
                .filter(folder -> Files.exists(socketIn(folder, port)))
                .findFirst()
                .orElse(build.socketFolders().get(0));
    }
}

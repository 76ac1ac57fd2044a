package dev.pgtremor.producers.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where pgbench connects. It fills in some keywords itself before libpq sees them, and PostgreSQL 14 changed which. */
public final class PgbenchDatabase {
    private static final Pattern BEFORE_14 = Pattern.compile("\\(PostgreSQL\\) (\\d|1[0-3])(?!\\d)");
    private static final int VERSION_TIMEOUT_S = 2;

    private PgbenchDatabase() {}

    /**
     * Asks pgbench for its version only where that decides the matter.
     *
     * @param program the word of the command that runs pgbench
     * @param arguments libpq's keywords for what its arguments say
     */
    public static Database of(String program, Map<String, String> arguments, Map<String, String> environment) {
        ClientBuild build =
                ClientBuild.locate(program, environment).map(ClientBuild::of).orElse(ClientBuild.PACKAGED);
        Database current = Database.of(since14(arguments, environment), environment, build);
        Database older = Database.of(before14(arguments, environment), environment, build);
        return current.toString().equals(older.toString()) || !isBefore14(program, environment) ? current : older;
    }

    /** The database is never left to libpq, so neither -U nor a service can name it. */
    private static Map<String, String> since14(Map<String, String> arguments, Map<String, String> environment) {
        Map<String, String> keywords = new HashMap<>(arguments);
        keywords.putIfAbsent(
                "dbname", variable(environment, "PGDATABASE", "PGUSER").orElse(System.getProperty("user.name")));
        return keywords;
    }

    /** These variables beat a service. PGUSER does so only without PGPORT, which is how pgbench read them. */
    private static Map<String, String> before14(Map<String, String> arguments, Map<String, String> environment) {
        Map<String, String> keywords = new HashMap<>(arguments);
        variable(environment, "PGHOST").ifPresent(host -> keywords.putIfAbsent("host", host));
        variable(environment, "PGPORT")
                .ifPresentOrElse(
                        port -> keywords.putIfAbsent("port", port),
                        () -> variable(environment, "PGUSER").ifPresent(user -> keywords.putIfAbsent("user", user)));
        keywords.putIfAbsent("dbname", variable(environment, "PGDATABASE").orElse(keywords.getOrDefault("user", "")));
        return keywords;
    }

    private static Optional<String> variable(Map<String, String> environment, String... names) {
        return Stream.of(names)
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    private static boolean isBefore14(String program, Map<String, String> environment) {
        // Debian's pgbench is a link to a script that goes by the name it was called with, so links stay unresolved.
        ProcessBuilder command = new ProcessBuilder("/usr/bin/env", program, "--version")
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().putAll(environment);
        try {
            Process process = command.start();
            try {
                return process.waitFor(VERSION_TIMEOUT_S, TimeUnit.SECONDS)
                        && BEFORE_14
                                .matcher(new String(process.getInputStream().readAllBytes(), UTF_8))
                                .find();
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException theRunWillSaySo) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}

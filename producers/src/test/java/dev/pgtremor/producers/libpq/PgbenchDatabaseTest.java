package dev.pgtremor.producers.libpq;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PgbenchDatabaseTest {
    @TempDir
    Path prefix;

    /** The expected values are where pgbench 12.3, 15.18 and 18.6 connected. OS stands for the system's user. */
    @ParameterizedTest
    @CsvSource({
        "18.6, user=me, PGHOST=db, me@db:5432/OS",
        "15.18, user=me, PGHOST=db PGUSER=env, me@db:5432/env",
        "15.18, user=me, PGHOST=db PGUSER=env PGDATABASE=shop, me@db:5432/shop",
        "18.6, '', PGSERVICE=s, served@there:7/OS",
        "18.6, '', PGSERVICE=s PGPORT=9 PGUSER=env, served@there:7/env",
        "18.6, dbname=service=s, '', served@there:7/theirs",
        "12.3, user=me, PGHOST=db, me@db:5432/me",
        "12.3, '', PGSERVICE=s, served@there:7/theirs",
        "12.3, '', PGSERVICE=s PGPORT=9 PGUSER=env, served@there:9/theirs",
        "12.3, '', PGSERVICE=s PGUSER=env, env@there:7/env"
    })
    void itGoesWhereThatVersionGoesAndFindsItsSystemServiceFile(
            String version, String arguments, String variables, String expected) throws IOException {
        Path bin = Files.createDirectory(prefix.resolve("bin"));
        Path pgbench =
                Files.writeString(bin.resolve("pgbench"), "#!/bin/sh\necho 'pgbench (PostgreSQL) " + version + "'");
        assertThat(pgbench.toFile().setExecutable(true)).isTrue();
        Files.writeString(
                Files.createDirectory(prefix.resolve("etc")).resolve("pg_service.conf"),
                "[s]\nhost=there\nport=7\nuser=served\ndbname=theirs\n");
        Map<String, String> environment = pairs(variables + " HOME=" + prefix + " PATH=" + bin);

        assertThat(PgbenchDatabase.of("pgbench", pairs(arguments), environment))
                .hasToString(expected.replace("OS", System.getProperty("user.name")));
    }

    private static Map<String, String> pairs(String text) {
        Map<String, String> pairs = new HashMap<>();
        for (String pair : text.split(" ", -1)) {
            if (!pair.isEmpty()) {
                pairs.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
            }
        }
        return pairs;
    }
}

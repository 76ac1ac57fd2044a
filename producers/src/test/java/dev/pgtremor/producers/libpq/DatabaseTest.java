package dev.pgtremor.producers.libpq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "shop | env@arg:1/shop",
                "postgresql://me:p%40ss@[::1]:6000/a%20b+c | me@::1:6000/a b+c",
                "postgres:///shop?host=/tmp&port=7 | env@/tmp:7/shop",
                "postgres://a:5,b:6/shop | env@a:5,b:6/shop",
                "host=a,b dbname=shop | env@a:1,b:1/shop",
                "host = db dbname='it\\'s mine' | env@db:1/it's mine"
            })
    void aConnectionStringBeatsArgumentsWhichBeatTheEnvironment(String name, String expected) {
        assertThat(Database.of(
                        Map.of("host", "arg", "dbname", name),
                        Map.of("HOME", home.toString(), "PGHOST", "env", "PGPORT", "1", "PGUSER", "env")))
                .hasToString(expected);
    }

    @Test
    void aServiceBeatsTheEnvironment() throws IOException {
        Files.writeString(
                home.resolve(".pg_service.conf"), "[other]\nhost=no\n[bench]\r\n# note\r\nhost=db\r\nuser=me\r\n");

        assertThat(Database.of(Map.of(), Map.of("HOME", home.toString(), "PGSERVICE", "bench", "PGHOST", "env")))
                .hasToString("me@db:5432/me");
    }

    @Test
    void aServiceMayBeTheSystemsAndOneThatIsNowhereIsNotTheDefaultServer() throws IOException {
        Files.writeString(home.resolve(".pg_service.conf"), "[both]\nhost=own\n[typo]\npassword = hunter2\n");
        Files.writeString(home.resolve("pg_service.conf"), "[both]\nhost=system\nport=1\n[system]\nhost=db\n");
        Map<String, String> environment =
                Map.of("HOME", home.toString(), "PGSYSCONFDIR", home.toString(), "PGUSER", "me");

        assertThat(Database.of(Map.of("service", "both"), environment)).hasToString("me@own:5432/me");
        assertThat(Database.of(Map.of("service", "system"), environment)).hasToString("me@db:5432/me");
        assertThatThrownBy(() -> Database.of(Map.of("service", "none"), environment))
                .hasMessageContaining("the service none is neither");
        assertThatThrownBy(() -> Database.of(Map.of("service", "typo"), environment))
                .hasMessageContaining(".pg_service.conf:4")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "host=db sslcrl=x, sslcrl",
        "host=db sslcrldir=x, sslcrldir",
        "host=db ssl_min_protocol_version=TLSv1.3, ssl_min_protocol_version",
        "host=/x requirepeer=postgres, requirepeer",
        "'host=a,b load_balance_hosts=random', load_balance_hosts",
        "host=/x sslcrl=x, ''",
        "host=db sslcrl=x sslmode=disable requirepeer=x, ''",
        "host=db ssl_min_protocol_version=TLSv1.2 channel_binding=require, ''"
    })
    void whatTheDriverCannotObeyIsNamedWhereItApplies(String keywords, String named) {
        assertThat(Database.of(Map.of("dbname", keywords), Map.of("HOME", home.toString()))
                        .unlikeLibpq()
                        .orElse(""))
                .matches(named.isEmpty() ? "" : ".*\\b" + named + "\\b.*");
    }

    @Test
    void thePasswordFileCountsOnlyWhenItIsPrivate() throws IOException {
        Path file = Files.writeString(
                home.resolve(".pgpass"), "db:*:*:other:no\nlocalhost:5432:*:me:a\\:b\\\\\n*:*:*:*:late\n");
        Map<String, String> environment = Map.of("HOME", home.toString(), "PGUSER", "me");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(Database.of(Map.of(), environment).password()).isNull();

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThat(Database.of(Map.of(), environment).password()).isEqualTo("a:b\\");
    }

    @Test
    void anErrorDoesNotRepeatThePassword() {
        assertThatThrownBy(() -> ConnectionString.parse("postgres://me:hunter%2@db"))
                .hasMessageContaining("%25")
                .hasMessageNotContaining("hunter")
                .hasNoCause();
    }
}

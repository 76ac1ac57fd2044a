package dev.pgtremor.core.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Parameters;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://me:hunter2@db/x",
                "postgres://db/x?password=hunter2&sslmode=require",
                "host=db password = 'a hunter2' user=me",
                "PGPASSWORD=my hunter2",
                "--pgsql-password=hunter2",
                "PGPASSWORD=hunter2 pgbench -T 5",
                "postgresql://me:a@hunter2@db/x",
                "pwd=hunter2",
                "-Ddb_pass=hunter2",
                "--define=api_key=a hunter2",
                "token=A hunter2",
                "apiKey=hunter2",
                "AWS_SECRET_ACCESS_KEY=hunter2",
                "DB_PASSWORD_2=a&hunter2",
                "postgresql://user@corp:hunter2@host/db",
                "postgresql://me:a hunter2@db/x",
                "user@corp:hunter2@host",
                "pgbench -D 'token=A hunter2' -T 5",
                "bench --api-key hunter2 run",
                "options=password=hunter2",
                "sshpass -p hunter2 ssh db",
                "Authorization: Bearer hunter2"
            })
    void aPasswordInACommandIsHidden(String word) {
        assertThat(Secrets.NONE.hideInCommand(List.of("tool", word)).get(1))
                .contains("***")
                .doesNotContain("hunter2");
    }

    @Test
    void aKnownPasswordIsHiddenWhereverItIsRepeated() {
        assertThat(new Secrets(List.of("postgresql://me:hunter2@db"), "swordfish")
                        .hide("bad token \"hunter2\" or swordfish"))
                .isEqualTo("bad token \"***\" or ***");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            LINE 1: alter role x password 'it''s mine' valid never | LINE 1: alter role x password *** valid never
            LINE 1: ...ENCRYPTED PASSWORD E'cut off...             | LINE 1: ...ENCRYPTED PASSWORD ***
            create user x password $p$a b$p$                       | create user x password ***
            {"user": "me", "api_key": "a b"}                       | {"user": "me", "api_key": ***}
            Changed tpcc:pg_pass from a to b for PostgreSQL        | Changed tpcc:pg_pass from *** for PostgreSQL
            password authentication failed for user "me"           | password authentication failed for user "me"
            set password_encryption = 'md5'                        | set password_encryption = 'md5'
            invalid token "x" for key=7                            | invalid token "x" for key=7
            """)
    void aSecretInALineIsHiddenAndTheRestStays(String line, String shown) {
        assertThat(Secrets.NONE.hide(line)).isEqualTo(shown);
    }

    @Test
    void secretsAreLearntFromWholeArgumentsAndFromTheEnvironment() {
        Secrets secrets = new Secrets(List.of("-D", "token=one two", "--api-key", "three"), null)
                .withEnvironment(Map.of("DB_PASS", "four", "PWD", "/five", "DATABASE_URL", "postgres://me:seven@db"));

        assertThat(secrets.hide("token=one two, three, four, /five, seven"))
                .isEqualTo("token=***, ***, ***, /five, ***");
    }

    @Test
    void parametersAreHiddenByTheirKindOfName() {
        assertThat(Secrets.hideIn(Parameters.of(Map.of(
                        "password",
                        "a b",
                        "define_pwd",
                        "1",
                        "hot_key",
                        "7",
                        "passes",
                        "3",
                        "bypass",
                        "on",
                        "db",
                        "pg://me:x@db",
                        "script",
                        "sha256:ab@3"))))
                .hasToString(
                        "bypass=on db=pg://me:***@db define_pwd=*** hot_key=7 passes=3 password=*** script=sha256:ab@3");
    }

    @Test
    void otherWordsStay() {
        List<String> command = List.of("pgbench", "-p", "5432", "-b", "select-only@9", "postgresql://me@db:5432/x");

        assertThat(Secrets.NONE.hideInCommand(command)).isEqualTo(command);
    }
}

package dev.pgtremor.core.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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
                "postgresql://me:a@hunter2@db/x"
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

    @Test
    void otherWordsStay() {
        List<String> command = List.of("pgbench", "-p", "5432", "-b", "select-only@9", "postgresql://me@db:5432/x");

        assertThat(Secrets.NONE.hideInCommand(command)).isEqualTo(command);
    }
}

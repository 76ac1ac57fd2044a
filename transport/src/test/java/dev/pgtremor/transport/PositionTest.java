package dev.pgtremor.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.header.Headers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PositionTest {
    @Test
    void aPositionTravelsInTheHeadersWhateverTheValue() {
        Position position = new Position("run-1", 17, 3);

        assertThat(Position.in(position.carrying("junk".getBytes(UTF_8)).headers()))
                .isEqualTo(position);
    }

    @ParameterizedTest
    @CsvSource({"run, ../run", "seq, x", "seq, -1", "epoch, 1.5"})
    void aGarbledHeaderGivesNoPosition(String name, String value) {
        Headers headers = new Position("run-1", 17, 3).carrying(new byte[0]).headers();

        assertThat(Position.in(headers.add(name, value.getBytes(UTF_8)))).isNull();
    }
}

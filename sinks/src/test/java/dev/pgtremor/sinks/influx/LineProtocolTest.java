package dev.pgtremor.sinks.influx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class LineProtocolTest {
    @Test
    void separatorsAreEscapedAndWhatCannotBeCarriedIsReplaced() {
        assertThat(new LineProtocol("m")
                        .tag("t", "a b,c=d\ne\\f\\")
                        .tag("none", "")
                        .text("s", "say \"x\\\"\n")
                        .number("nan", Double.NaN)
                        .whole("n", 3L)
                        .at(7))
                .containsExactly("m,t=a\\ b\\,c\\=d␊e\\f⧵ s=\"say \\\"x\\\\\\\"␊\",n=3i 7");
    }

    @Test
    void aPointWithoutFieldsIsNoLine() {
        assertThat(new LineProtocol("m")
                        .tag("t", "x")
                        .numbers(Map.of("time", 1.0))
                        .at(7))
                .isEmpty();
    }
}

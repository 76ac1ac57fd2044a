package dev.pgtremor.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Heartbeat;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.ServerLog;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
    @Property(seed = "3", tries = 200)
    void anyLabelsComeBackUnchangedFromOneLine(@ForAll String text, @ForAll double number) throws UnreadableException {
        Labels labels = new Labels(
                text,
                text,
                text,
                true,
                Parameters.of(
                        Map.of("a", text, "b", String.valueOf(number), "c", "007", "d", "0.000001", "e", "2.50")));
        Event event = Recordings.events("run", labels, List.of()).get(0);
        byte[] json = Codec.encode(event);

        assertThat(json).doesNotContain((byte) '\n');
        assertThat(Codec.decode(json, Event.class)).isEqualTo(event);
    }

    @Test
    void theOrderOfFieldsAndUnknownOnesDoNotMatter() throws UnreadableException {
        String json =
                "{\"data\":{\"x\":1,\"type\":\"heartbeat\"},\"run\":\"r\",\"seq\":3,\"time_ms\":9,\"source\":\"s\",\"experiment\":\"e\",\"variant\":\"w\",\"new\":[],\"v\":1}";

        assertThat(Codec.decode(json.getBytes(UTF_8), Event.class))
                .isEqualTo(new Event("r", 3, 9, "s", "e", "w", new Heartbeat()));
    }

    @ParameterizedTest
    @EnumSource(ServerLog.Kind.class)
    void anEntryOfTheServersLogComesBackUnchanged(ServerLog.Kind kind) throws UnreadableException {
        ServerLog entry = new ServerLog(kind, "LOG", "a \"b\"\n\tc", "d", null, 7, 1.5, null);
        Event event = new Event("r", 3, 9, Event.SERVER_LOG, "e", "w", entry);
        byte[] json = Codec.encode(event);

        assertThat(new String(json, UTF_8))
                .contains("\"type\":\"server_log\"", "\"kind\":\"" + kind.label() + "\"", "\"duration_ms\":1.5");
        assertThat(Codec.decode(json, Event.class)).isEqualTo(event);
        assertThat(entry.line()).isEqualTo("LOG: a \"b\" c DETAIL: d");
    }

    @Test
    void aNewerFormatIsRefusedByName() {
        assertThatThrownBy(() -> Codec.decode("{\"v\":12,\"run\":\"r\"}".getBytes(UTF_8), Event.class))
                .hasMessageContaining("format version 12");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{}",
                "{\"v\":1,",
                "{\"v\":1,\"run\":\"r\"}",
                "{\"v\":1,\"run\":\"../x\",\"source\":\"s\",\"experiment\":\"e\",\"variant\":\"w\",\"data\":{\"type\":\"heartbeat\"}}"
            })
    void whatIsNoEventIsUnreadable(String json) {
        assertThatThrownBy(() -> Codec.decode(json.getBytes(UTF_8), Event.class))
                .isInstanceOf(UnreadableException.class);
    }
}

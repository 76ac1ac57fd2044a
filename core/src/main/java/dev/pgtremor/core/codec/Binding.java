package dev.pgtremor.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.util.Arrays;

/** Jackson's data binding. It takes a tenth of a second to load, so it is a class of its own. */
final class Binding {
    private static final String VERSION_FIELD = "v";
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .build();
    private static final byte[] LEAD = ("{\"" + VERSION_FIELD + "\":" + Codec.FORMAT_VERSION + ",").getBytes(UTF_8);

    private Binding() {}

    static byte[] write(Object value) {
        try {
            byte[] plain = MAPPER.writeValueAsBytes(value);
            byte[] versioned = Arrays.copyOf(LEAD, LEAD.length + plain.length - 1);
            System.arraycopy(plain, 1, versioned, LEAD.length, plain.length - 1);
            return versioned;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(
                    "cannot encode a " + value.getClass().getSimpleName(), e);
        }
    }

    static <T> T read(byte[] json, Class<T> type) throws UnreadableException {
        try {
            if (!Arrays.equals(json, 0, Math.min(json.length, LEAD.length), LEAD, 0, LEAD.length)) {
                checkVersion(MAPPER.readTree(json).path(VERSION_FIELD));
            }
            return MAPPER.readValue(json, type);
        } catch (IOException e) {
            throw new UnreadableException(Failure.reason(e), e);
        }
    }

    /** For a line that does not begin with the current version, such as one that jq has rewritten. */
    private static void checkVersion(JsonNode version) throws UnreadableException {
        if (!version.isInt() || version.intValue() < 1) {
            throw new UnreadableException("it has no format version", null);
        }
        if (version.intValue() > Codec.FORMAT_VERSION) {
            throw new UnreadableException(
                    "it has format version " + version + ", and this pgtremor reads up to " + Codec.FORMAT_VERSION
                            + "; upgrade pgtremor",
                    null);
        }
    }
}

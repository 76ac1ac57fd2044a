package dev.pgtremor.producers.serverlog;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** jsonlog, from PostgreSQL 15 on: one flat object on each line. */
final class JsonForm implements LogForm {
    private static final JsonFactory JSON = new JsonFactory();

    @Override
    public boolean begins(String line) {
        return line.startsWith("{") && fields(line).containsKey("error_severity");
    }

    @Override
    public void line(String line, Reading reading, Consumer<Entry> entries) {
        Map<String, String> fields = fields(line);
        if (fields.containsKey("error_severity")) {
            String pid = fields.getOrDefault("pid", "");
            entries.accept(new Entry(
                    fields.getOrDefault("timestamp", ""),
                    reading,
                    pid.matches("\\d{1,9}") ? Integer.valueOf(pid) : null,
                    fields.get("error_severity"),
                    fields.getOrDefault("state_code", ""),
                    fields.getOrDefault("message", ""),
                    fields.getOrDefault("detail", ""),
                    fields.getOrDefault("context", ""),
                    fields.getOrDefault("statement", "")));
        }
    }

    private static Map<String, String> fields(String line) {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser parser = JSON.createParser(line)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    fields.put(name, parser.getText());
                    parser.skipChildren();
                }
            }
        } catch (IOException cutShort) {
            // The fields before the cut still hold.
        }
        return fields;
    }
}

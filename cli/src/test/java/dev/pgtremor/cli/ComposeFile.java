package dev.pgtremor.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** docker-compose.yml, with its merges done and its variables at their defaults. */
final class ComposeFile {
    static final Path ROOT = Path.of("..");

    private ComposeFile() {}

    static JsonNode yaml(String file) throws IOException {
        return new ObjectMapper()
                .valueToTree(merged(new Load(LoadSettings.builder().build())
                        .loadFromString(
                                Files.readString(ROOT.resolve(file)).replaceAll("\\$\\{\\w+:-([^}]*)}", "$1"))));
    }

    static JsonNode service(String name) throws IOException {
        return yaml("docker-compose.yml").get("services").get(name);
    }

    static List<String> words(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    static Map<String, String> environment(JsonNode service) {
        return service.path("environment")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }

    private static Object merged(Object node) {
        if (!(node instanceof Map<?, ?> mapping)) {
            return node;
        }
        Map<Object, Object> result = new LinkedHashMap<>();
        if (merged(mapping.get("<<")) instanceof Map<?, ?> inherited) {
            result.putAll(inherited);
        }
        mapping.forEach((key, value) -> result.put(key, merged(value)));
        result.remove("<<");
        return result;
    }
}

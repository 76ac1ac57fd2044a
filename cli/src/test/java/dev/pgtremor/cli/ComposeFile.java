package dev.pgtremor.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
                .filter(entry -> !entry.getValue().isNull())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }

    /**
     * One of a service's commands as a plain process, with the service's variables and the files that it mounts.
     *
     * @param pointer where the command stands in the service, such as /entrypoint
     */
    static ProcessBuilder script(String name, String pointer, Map<String, String> overrides) throws IOException {
        JsonNode service = service(name);
        List<String> command = new ArrayList<>(words(service.at(pointer)));
        command.remove("CMD");
        for (String volume : words(service.path("volumes"))) {
            String[] paths = volume.split(":", -1);
            if (paths[0].startsWith("./")) {
                command.replaceAll(
                        word -> word.replace(paths[1], ROOT.resolve(paths[0]).toString()));
            }
        }
        ProcessBuilder process = new ProcessBuilder(command);
        process.environment().putAll(environment(service));
        process.environment().putAll(overrides);
        return process;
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

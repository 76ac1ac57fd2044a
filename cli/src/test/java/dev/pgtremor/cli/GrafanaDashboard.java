package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands in for Grafana's part in a query: it picks the variables' values and fills them in as Grafana does. */
final class GrafanaDashboard {
    final JsonNode json;

    private final Influx influx;
    private final Map<String, List<String>> variables = new HashMap<>();

    /** Each variable takes its first option, or all of them where that is its default. */
    GrafanaDashboard(Path file, Influx influx) throws IOException {
        json = new ObjectMapper().readTree(file.toFile());
        this.influx = influx;
        for (JsonNode variable : json.at("/templating/list")) {
            List<String> options = rows(variable.get("query").asText()).stream()
                    .map(row -> row.values().stream()
                            .reduce((earlier, later) -> later)
                            .orElseThrow()
                            .toString())
                    .distinct()
                    .toList();
            assertThat(options)
                    .as("options of %s in %s", variable.get("name"), file)
                    .isNotEmpty();
            variables.put(
                    variable.get("name").asText(),
                    variable.get("includeAll").asBoolean() ? options : options.subList(0, 1));
        }
    }

    Set<String> variableNames() {
        return variables.keySet();
    }

    List<Map<String, Object>> rows(String query) {
        long nowMs = System.currentTimeMillis();
        String filled = Pattern.compile("\\$\\{(\\w+):regex}")
                .matcher(query)
                .replaceAll(found -> Matcher.quoteReplacement(asRegex(variables.get(found.group(1)))))
                .replace("$timeFilter", "time >= " + (nowMs - 300_000) + "ms and time <= " + nowMs + "ms")
                .replace("$__interval", "1s");
        return influx.query(filled);
    }

    private static String asRegex(List<String> values) {
        List<String> escaped = values.stream()
                .map(value -> value.replaceAll("[\\\\^$*+?.()|\\[\\]{}/]", "\\\\$0"))
                .toList();
        return escaped.size() == 1 ? escaped.get(0) : "(" + String.join("|", escaped) + ")";
    }
}

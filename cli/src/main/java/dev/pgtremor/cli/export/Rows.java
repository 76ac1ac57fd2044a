package dev.pgtremor.cli.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.pgtremor.core.tables.Csv;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table whose columns are all the names that its rows have. The rows are made twice, so that they need not be kept. */
record Rows(List<String> leading, Supplier<Stream<Map<String, JsonNode>>> rows) {
    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    /** The fields of some records as one row. The names within an object follow its own and a dot, and a list gives its length. */
    static Map<String, JsonNode> of(Object... records) {
        Map<String, JsonNode> row = new LinkedHashMap<>();
        for (Object one : records) {
            flatten("", JSON.valueToTree(one), row);
        }
        row.remove("type");
        return row;
    }

    void printCsv(PrintStream out) {
        Set<String> names = new LinkedHashSet<>(leading);
        names.addAll(rows.get()
                .<Set<String>>collect(LinkedHashSet::new, (seen, row) -> seen.addAll(row.keySet()), Set::addAll));
        // An object that one run lacks is null there, beside the columns of its fields.
        List<String> columns = names.stream()
                .filter(name -> names.stream().noneMatch(other -> other.startsWith(name + ".")))
                .toList();
        out.print(Csv.row(columns));
        rows.get()
                .map(row -> Csv.row(
                        columns.stream().map(name -> cell(row.get(name))).toList()))
                .forEachOrdered(out::print);
    }

    private static void flatten(String prefix, JsonNode object, Map<String, JsonNode> row) {
        object.properties().forEach(field -> {
            JsonNode value = field.getValue();
            if (value.isObject()) {
                flatten(prefix + field.getKey() + ".", value, row);
            } else {
                // Thousands of rows may be kept, and all have much the same names.
                row.put(
                        prefix.isEmpty() ? field.getKey() : (prefix + field.getKey()).intern(),
                        value.isArray() ? JSON.getNodeFactory().numberNode(value.size()) : value);
            }
        });
    }

    /** What is unknown is empty, and a number has no exponent. */
    private static String cell(@Nullable JsonNode value) {
        if (value == null || value.isNull()) {
            return "";
        }
        return value.isFloatingPointNumber() && Double.isFinite(value.doubleValue())
                ? new BigDecimal(value.asText()).stripTrailingZeros().toPlainString()
                : value.asText();
    }
}

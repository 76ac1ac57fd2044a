package dev.pgtremor.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.pgtremor.core.results.Warning;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** Results go to standard output, and all else to standard error. */
final class Print {
    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    static void note(String text) {
        System.err.println("pgtremor: " + text);
    }

    static void warnings(List<Warning> warnings) {
        warnings.forEach(warning -> note("warning: " + warning.describe()));
    }

    boolean json() {
        return json;
    }

    /** Prints one or the other. In JSON, what is unknown is null. */
    void result(Object document, Supplier<String> text) {
        if (!json) {
            System.out.print(text.get());
            return;
        }
        try {
            System.out.println(JsonMapper.builder()
                    .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                    .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                    .build()
                    .writerWithDefaultPrettyPrinter()
                    .writeValueAsString(document));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}

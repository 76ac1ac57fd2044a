package dev.pgtremor.producers.pgbench;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.output.PgbenchScripts;
import dev.pgtremor.core.output.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parameters that a pgbench command line sets. */
final class PgbenchParameters {
    private static final Pattern WEIGHTED = Pattern.compile("(?s)(.*?)(@\\d+)?");

    private PgbenchParameters() {}

    /** Script files are named by their content, unless pgbench runs elsewhere and we cannot see them. */
    static Parameters of(PgbenchOptions options, boolean filesAreHere) {
        Map<String, String> values = new TreeMap<>();
        values.put("clients", options.last("client").orElse("1"));
        values.put("query_mode", options.last("protocol").orElse("simple"));
        options.last("rate").ifPresent(rate -> values.put("rate", rate));
        options.last("latency-limit").ifPresent(limit -> values.put("latency_limit_ms", limit));
        options.last("max-tries")
                .filter(tries -> !tries.equals("1"))
                .ifPresent(tries -> values.put("max_tries", tries));
        options.last("connect").ifPresent(flag -> values.put("reconnect", "true"));
        List<String> scripts = new ArrayList<>();
        for (PgbenchOptions.Given given : options.options()) {
            Matcher script = WEIGHTED.matcher(given.value());
            String weight = script.matches() ? requireNonNullElse(script.group(2), "") : "";
            switch (given.name()) {
                case "select-only" -> scripts.add(PgbenchScripts.SELECT_ONLY);
                case "skip-some-updates" -> scripts.add(PgbenchScripts.SIMPLE_UPDATE);
                case "builtin" -> scripts.add(PgbenchScripts.builtin(script.group(1)) + weight);
                case "file" -> scripts.add((filesAreHere ? byContent(script.group(1)) : script.group(1)) + weight);
                case "define" -> define(given.value(), values);
                default -> {}
            }
        }
        values.put("script", scripts.isEmpty() ? PgbenchScripts.TPCB : String.join("+", scripts));
        return Secrets.hideIn(Parameters.of(values));
    }

    private static void define(String assignment, Map<String, String> values) {
        String[] parts = assignment.split("=", 2);
        if (parts.length == 2) {
            values.put("define_" + parts[0], parts[1]);
        }
    }

    private static String byContent(String name) {
        try {
            // Reading a pipe would take the script away from pgbench.
            return Files.isRegularFile(Path.of(name)) && !name.startsWith("/dev/")
                    ? "sha256:"
                            + new Digest()
                                    .add(Files.readAllBytes(Path.of(name)))
                                    .hex()
                    : name;
        } catch (IOException pgbenchWillSaySo) {
            return name;
        }
    }
}

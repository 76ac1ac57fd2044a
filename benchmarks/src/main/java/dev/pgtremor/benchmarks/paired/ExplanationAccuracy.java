package dev.pgtremor.benchmarks.paired;

import static dev.pgtremor.benchmarks.paired.Lab.say;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Whether a verdict names the function or the cost that was planted, and none where nothing was. It needs perf. */
public final class ExplanationAccuracy {
    /** About a minute. */
    private static final String BLOCKS = "design: paired\nrepeats: 8\n";

    /**
     * A function that the server has, and work for it.
     *
     * @param expression with a place for its input
     * @param bytes the length of an input that takes about 3% of a prepared select on the build machine
     */
    private record Plant(String function, String expression, int bytes) {
        /** The planner makes the text once, and the CASE keeps it from working out the whole expression too. */
        String script(int length) {
            String input = "CASE WHEN aid > 0 THEN repeat('x', " + length + ")"
                    + (expression.contains("encode") ? "::bytea" : "") + " END";
            return Experiment.SELECT.replace("abalance", "abalance, " + expression.replace("?", input));
        }
    }

    private static final List<Plant> PLANTS = List.of(
            new Plant("hash_bytes", "hashtext(?)", 4000),
            new Plant("UTF8_MatchText", "(?) LIKE '%zz%'", 1200),
            new Plant("hex_encode", "octet_length(encode(?, 'hex'))", 2000),
            new Plant("pg_base64_encode", "octet_length(encode(?, 'base64'))", 600),
            new Plant("quote_literal_internal", "octet_length(quote_literal(?))", 900));

    /**
     * A change whose cost is known.
     *
     * @param cost a pattern for its name
     * @param words a pattern for how the explanation tells it
     */
    private record Known(String name, String cost, String words, String plan) {}

    private static final String PROTOCOLS =
            "variants: {prepared: {pgbench: [-M, prepared]}, simple: {pgbench: [-M, simple]}}\n";

    private static final String COMMITS =
            "variants: {lazy: {settings: {synchronous_commit: 'off'}}, durable: {settings: {synchronous_commit: 'on'}}}\n";

    private static final List<Known> COSTS = List.of(
            new Known("full-page-writes", "wal_bytes", "of WAL", """
                    pgbench: [-N, -M, prepared]
                    grid: {scale: 5}
                    variants: {without: {settings: {full_page_writes: 'off'}}, with: {settings: {full_page_writes: 'on'}}}
                    """),
            new Known("synchronous-commit", "(?i)IO:WalSync", "(?i)WalSync", "pgbench: [-N, -M, prepared]\n" + COMMITS),
            new Known("shared-buffers", "buffer_reads", "read", """
                    pgbench: [-S, -M, prepared]
                    variants: {large: {settings: {shared_buffers: 128MB}}, small: {settings: {shared_buffers: 1MB}}}
                    """),
            new Known("protocol", "server_cpu_us", "server CPU", "pgbench: [-S]\n" + PROTOCOLS),
            new Known("protocol-8-clients", "server_cpu_us", "server CPU", "pgbench: [-S, -c, 8]\n" + PROTOCOLS));

    private ExplanationAccuracy() {}

    public static void measure(List<String> arguments) throws IOException {
        Map<String, Lab.Part> parts = new LinkedHashMap<>();
        parts.put("planted", ExplanationAccuracy::planted);
        parts.put("identical", ExplanationAccuracy::identical);
        parts.put(
                "versions",
                lab -> lab.run(List.of(PairedAccuracy.VERSIONS)).forEach(ExplanationAccuracy::sayFirstFunction));
        parts.put("costs", ExplanationAccuracy::costs);
        parts.put("slowdown", lab -> ProfileCost.measure());
        Lab.measure("explanations", parts, arguments);
    }

    /** Three of the functions are static, so the installation that NEW names must have a symbol table. */
    private static void planted(Lab lab) throws IOException {
        int studies = 0;
        int found = 0;
        for (int round = 1; round <= 2; round++) {
            for (Plant plant : PLANTS) {
                Experiment experiment = Experiment.of(plant.function() + "-" + round, 65, BLOCKS + """
                        profile: true
                        pgbench: [-n, -M, prepared, -c, 4]
                        variants:
                          short: {install: "${NEW:-/usr/lib/postgresql/14}", pgbench: [-f, short.sql]}
                          long: {install: "${NEW:-/usr/lib/postgresql/14}", pgbench: [-f, long.sql]}
                        """)
                        .with(Map.of("short.sql", plant.script(10), "long.sql", plant.script(plant.bytes())))
                        .loadedIfEven(round == 1 ? 1 : 2 * (PLANTS.indexOf(plant) + 1));
                for (Lab.Result result : lab.run(List.of(experiment))) {
                    sayFirstFunction(result);
                    JsonNode first = result.json().at("/functions/0");
                    studies++;
                    found += first.path("name").asText().equals(plant.function())
                                    && first.path("sure").asBoolean()
                            ? 1
                            : 0;
                }
            }
        }
        say("the planted function stood first and was sure in %d of %d", found, studies);
    }

    private static void identical(Lab lab) throws IOException {
        List<Lab.Result> results = lab.run(PairedAccuracy.identicalStudies());
        for (String list : List.of("functions", "costs")) {
            List<String> wrong = new ArrayList<>();
            for (Lab.Result result : results) {
                List<String> sure = items(result, list)
                        .filter(item -> item.path("sure").asBoolean())
                        .map(item -> item.path("name").asText())
                        .toList();
                if (!sure.isEmpty()) {
                    wrong.add(result.experiment().name() + " " + sure);
                }
            }
            say(
                    "%d of the %d that have %s had a sure one %s",
                    wrong.size(),
                    results.stream()
                            .filter(result -> items(result, list).findAny().isPresent())
                            .count(),
                    list,
                    wrong);
        }
    }

    private static void costs(Lab lab) throws IOException {
        for (Known known : COSTS) {
            for (Lab.Result result : lab.run(List.of(
                    Experiment.of("cost-" + known.name(), 50, "design: paired\nrepeats: 6\n" + known.plan())))) {
                String explanation = result.json().path("explanation").asText("");
                Optional<JsonNode> cost = items(result, "costs")
                        .filter(item -> item.path("name").asText().matches(known.cost()))
                        .findFirst();
                double latency = items(result, "costs")
                        .filter(item -> item.path("part").asBoolean())
                        .mapToDouble(ExplanationAccuracy::change)
                        .sum();
                double rest = items(result, "costs")
                        .filter(item -> item.path("name").asText().equals("rest_us"))
                        .mapToDouble(ExplanationAccuracy::change)
                        .sum();
                say(
                        "    %s is %s and %s; the named parts come to %.0f%% of the latency's change%n    %s",
                        cost.map(item -> item.path("name").asText()).orElse(known.cost()),
                        cost.filter(item -> item.path("sure").asBoolean()).isPresent() ? "sure" : "NOT sure",
                        Pattern.compile(known.words()).matcher(explanation).find() ? "told" : "NOT told",
                        100 * (latency - rest) / latency,
                        explanation);
            }
        }
    }

    private static void sayFirstFunction(Lab.Result result) {
        JsonNode first = result.json().at("/functions/0");
        say(
                "    first: %s, %.2f to %.2f us, %s; %d sure in all",
                first.path("name").asText(),
                first.path("baseline").asDouble(),
                first.path("candidate").asDouble(),
                first.path("sure").asBoolean() ? "sure" : "not sure",
                items(result, "functions")
                        .filter(item -> item.path("sure").asBoolean())
                        .count());
    }

    private static double change(JsonNode item) {
        return item.path("candidate").asDouble() - item.path("baseline").asDouble();
    }

    private static Stream<JsonNode> items(Lab.Result result, String list) {
        return StreamSupport.stream(result.json().path(list).spliterator(), false);
    }
}

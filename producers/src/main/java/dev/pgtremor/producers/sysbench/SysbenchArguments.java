package dev.pgtremor.producers.sysbench;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.producers.tools.SweepArguments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments of sysbench 1.x in a sweep: a test and its options, without the command. */
final class SysbenchArguments implements SweepArguments {
    /** As many as pgbench has accounts, so that a scale means much the same for both. */
    private static final long ROWS_PER_SCALE = 100_000;

    /** With these empty, libpq takes them from the PG* variables, and no password stands on a command line. */
    private static final List<String> CONNECTION =
            List.of("--db-driver=pgsql", "--pgsql-host=", "--pgsql-port=", "--pgsql-user=", "--pgsql-db=");

    private static final Pattern VARIABLE = Pattern.compile("(?<==):(\\w+)$");

    private final List<String> words;

    SysbenchArguments(List<String> words) {
        this.words = List.copyOf(words);
    }

    @Override
    public Map<String, String> planKeys() {
        Map<String, String> keys = new LinkedHashMap<>();
        for (String word : words) {
            switch (word.startsWith("-") ? nameOf(word) : word) {
                case "--time", "--max-time", "--events", "--max-requests", "run" -> keys.putIfAbsent("duration", word);
                case "prepare", "cleanup" -> keys.putIfAbsent("init", word);
                case "--threads", "--num-threads" -> keys.putIfAbsent("clients", word);
                case "--rate", "--tx-rate" -> keys.putIfAbsent("rate", word);
                case "--table-size" -> keys.putIfAbsent("scale", word);
                default -> {
                    if (!word.startsWith("-")) {
                        keys.putIfAbsent("script", word);
                    }
                }
            }
        }
        return keys;
    }

    @Override
    public boolean namesConnection() {
        return tests().count() > 1
                || words.stream()
                        .anyMatch(word -> nameOf(word).matches("--(pgsql|mysql)-.*|--config-file")
                                || (nameOf(word).equals("--db-driver") && !word.endsWith("=pgsql")));
    }

    @Override
    public SweepArguments at(Parameters point, Path folder) {
        List<String> all = new ArrayList<>(words);
        point.values()
                .forEach((name, value) -> all.addAll(
                        switch (name) {
                            case "script" -> List.of(value);
                            case "clients" -> List.of("--threads=" + value);
                            case "rate" -> List.of("--rate=" + value);
                            case "scale" -> List.of("--table-size=" + Long.parseLong(value) * ROWS_PER_SCALE);
                            default -> List.<String>of();
                        }));
        all.replaceAll(word -> !word.startsWith("-") && Files.isRegularFile(folder.resolve(word))
                ? folder.resolve(word).toString()
                : word);
        return new SysbenchArguments(all);
    }

    @Override
    public int clients() {
        return words.stream()
                .filter(word -> word.matches("--(num[-_])?threads=\\d{1,9}"))
                .map(word -> Integer.valueOf(word.substring(word.indexOf('=') + 1)))
                .reduce(1, (earlier, later) -> later);
    }

    /** A test that comes with sysbench is a bare name. */
    @Override
    public List<Path> scriptFiles() {
        return tests().filter(test -> test.contains("/")).map(Path::of).toList();
    }

    @Override
    public boolean usesVariable(String name) {
        return words.stream().anyMatch(word -> word.endsWith("=:" + name));
    }

    /** sysbench has no log of its transactions, and prints one percentile itself. */
    @Override
    public List<String> run(Duration duration, Parameters variables, @Nullable Path logs) {
        List<String> options = new ArrayList<>(List.of("--time=" + duration.toSeconds()));
        if (logs != null) {
            options.add("--percentile=99");
        }
        return command("run", variables, options);
    }

    @Override
    public List<List<String>> init(int scale, Parameters variables, List<String> options) {
        return List.of(command("cleanup", variables, options), command("prepare", variables, options));
    }

    private List<String> command(String command, Parameters variables, List<String> options) {
        Stream<String> filledIn = words.stream()
                .map(word -> VARIABLE.matcher(word)
                        .replaceFirst(found -> Matcher.quoteReplacement(
                                requireNonNullElse(variables.get(found.group(1)), found.group()))));
        return Stream.of(filledIn, CONNECTION.stream(), options.stream(), Stream.of(command))
                .flatMap(part -> part)
                .toList();
    }

    private Stream<String> tests() {
        return words.stream().filter(word -> !word.startsWith("-"));
    }

    private static String nameOf(String option) {
        return option.split("=", 2)[0].replace('_', '-');
    }
}

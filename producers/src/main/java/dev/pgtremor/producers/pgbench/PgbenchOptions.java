package dev.pgtremor.producers.pgbench;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** pgbench's arguments, taken apart as getopt_long does. Options go by their long names. */
record PgbenchOptions(List<Given> options, List<String> operands) {
    /**
     * One option.
     *
     * @param value empty for a flag
     * @param word the argument that spells the option, such as "-Sc8"
     * @param valueIndex the index of the argument that ends with the value
     */
    record Given(String name, String value, String word, int valueIndex) {}

    private static final Map<Character, String> SHORT = Stream.of(
                    "b builtin",
                    "c client",
                    "C connect",
                    "d dbname",
                    "D define",
                    "f file",
                    "F fillfactor",
                    "h host",
                    "i initialize",
                    "I init-steps",
                    "j jobs",
                    "l log",
                    "L latency-limit",
                    "M protocol",
                    "N skip-some-updates",
                    "p port",
                    "P progress",
                    "R rate",
                    "s scale",
                    "S select-only",
                    "t transactions",
                    "T time",
                    "U username",
                    "V version",
                    "? help")
            .collect(Collectors.toUnmodifiableMap(pair -> pair.charAt(0), pair -> pair.substring(2)));

    private static final Set<String> WITH_VALUE = Set.of(
            "aggregate-interval",
            "builtin",
            "client",
            "dbname",
            "define",
            "file",
            "fillfactor",
            "host",
            "index-tablespace",
            "init-steps",
            "jobs",
            "latency-limit",
            "log-prefix",
            "max-tries",
            "partition-method",
            "partitions",
            "port",
            "progress",
            "protocol",
            "random-seed",
            "rate",
            "sampling-rate",
            "scale",
            "show-script",
            "tablespace",
            "time",
            "transactions",
            "username");

    /** "log" must be known, or it would pass for short for "log-prefix". */
    private static final Set<String> FLAGS =
            Set.of("connect", "help", "initialize", "log", "select-only", "skip-some-updates", "version");

    static PgbenchOptions parse(List<String> arguments) {
        List<Given> options = new ArrayList<>();
        List<String> operands = new ArrayList<>();
        Deque<String> rest = new ArrayDeque<>(arguments);
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (word.equals("--")) {
                operands.addAll(rest);
                rest.clear();
            } else if (word.startsWith("--")) {
                String[] parts = word.substring(2).split("=", 2);
                String name = inFull(parts[0]);
                String value = parts.length == 2
                        ? parts[1]
                        : WITH_VALUE.contains(name) ? requireNonNullElse(rest.poll(), "") : "";
                options.add(new Given(name, value, word, arguments.size() - rest.size() - 1));
            } else if (word.startsWith("-") && word.length() > 1) {
                addShort(word, rest, arguments.size(), options);
            } else {
                operands.add(word);
            }
        }
        return new PgbenchOptions(List.copyOf(options), List.copyOf(operands));
    }

    boolean has(String name) {
        return last(name).isPresent();
    }

    Optional<String> last(String name) {
        return options.stream()
                .filter(given -> given.name().equals(name))
                .map(Given::value)
                .reduce((earlier, later) -> later);
    }

    private static void addShort(String word, Deque<String> rest, int argumentCount, List<Given> options) {
        for (int i = 1; i < word.length(); i++) {
            String name = SHORT.getOrDefault(word.charAt(i), "-" + word.charAt(i));
            boolean lastLetter = i == word.length() - 1;
            // Before 17, -d is the flag for debugging. Then a database's name after it still names the database.
            if (name.equals("dbname")
                    && lastLetter
                    && (rest.isEmpty() || rest.getFirst().startsWith("-"))) {
                return;
            }
            if (WITH_VALUE.contains(name)) {
                String value = lastLetter ? requireNonNullElse(rest.poll(), "") : word.substring(i + 1);
                options.add(new Given(name, value, word, argumentCount - rest.size() - 1));
                return;
            }
            options.add(new Given(name, "", word, argumentCount - rest.size() - 1));
        }
    }

    private static String inFull(String prefix) {
        List<String> names = Stream.concat(WITH_VALUE.stream(), FLAGS.stream())
                .filter(name -> name.startsWith(prefix))
                .toList();
        return names.size() == 1 ? names.get(0) : prefix;
    }
}

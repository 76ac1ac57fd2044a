package dev.pgtremor.producers.sysbench;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.tools.Invocation;
import dev.pgtremor.producers.tools.ToolCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A command line with sysbench 0.5 or 1.x in it. */
public final class SysbenchCommand implements ToolCommand {
    /** Options that say how long it runs, where it connects and what it prints. All others shape the workload. */
    private static final Pattern NO_PARAMETER = Pattern.compile(
            "(pgsql|mysql|report|max)-.*|db-driver|db-debug|time|events|percentile|histogram|verbosity|debug|rand-seed|forced-shutdown|thread-stack-size|warmup-time|test|(num-)?threads|tx-rate|.*(password|secret|token).*");

    private final Invocation invocation;
    private final Map<String, String> options = new TreeMap<>();
    private final List<String> operands = new ArrayList<>();

    private SysbenchCommand(Invocation invocation) {
        this.invocation = invocation;
        for (String word : invocation.arguments()) {
            String[] parts = word.split("=", 2);
            if (word.startsWith("--")) {
                options.put(parts[0].substring(2).replace('_', '-'), parts.length == 2 ? parts[1] : "on");
            } else {
                operands.add(word);
            }
        }
    }

    public static Optional<SysbenchCommand> in(List<String> words) {
        return Invocation.of(Set.of("sysbench"), words).map(SysbenchCommand::new);
    }

    @Override
    public String tool() {
        return "sysbench";
    }

    @Override
    public Invocation invocation() {
        return invocation;
    }

    @Override
    public boolean isBenchmark() {
        return operands.contains("run") && !options.containsKey("help") && !options.containsKey("version");
    }

    @Override
    public List<String> words() {
        return invocation.adding(addsReports() ? List.of("--report-interval=1") : List.of());
    }

    @Override
    public String unaskedOut() {
        return addsReports() ? "[ " : "";
    }

    @Override
    public String unaskedErr() {
        return "";
    }

    /** 0 where a file of options may set it; the header then tells. */
    @Override
    public double periodS() {
        String given = options.getOrDefault("report-interval", addsReports() ? "1" : "");
        return given.matches("\\d{1,9}") ? Double.parseDouble(given) : 0;
    }

    @Override
    public Parameters parameters() {
        Map<String, String> values = new TreeMap<>(options);
        values.keySet()
                .removeIf(name -> NO_PARAMETER.matcher(name).matches()
                        || Parameters.name(name).isEmpty());
        values.remove("rate", "0");
        Stream.of("num-threads", "threads")
                .filter(options::containsKey)
                .forEach(name -> values.put("clients", options.get(name)));
        values.put(
                "script",
                Invocation.baseName(options.getOrDefault("test", operands.isEmpty() ? "" : operands.get(0)))
                        .replaceFirst("\\.lua$", ""));
        return Secrets.hideIn(Parameters.of(values));
    }

    @Override
    public Optional<Map<String, String>> database() {
        Map<String, String> keywords = new TreeMap<>(Map.of(
                "host", options.getOrDefault("pgsql-host", "localhost"),
                "port", options.getOrDefault("pgsql-port", "5432"),
                "user", options.getOrDefault("pgsql-user", "sbtest"),
                "password", options.getOrDefault("pgsql-password", ""),
                "dbname", options.getOrDefault("pgsql-db", "sbtest")));
        // libpq takes what is empty from the environment.
        keywords.values().removeIf(String::isEmpty);
        return Optional.of(keywords)
                .filter(named ->
                        options.getOrDefault("db-driver", "").equals("pgsql") && !options.containsKey("config-file"));
    }

    private boolean addsReports() {
        return isBenchmark() && !options.containsKey("report-interval") && !options.containsKey("config-file");
    }
}

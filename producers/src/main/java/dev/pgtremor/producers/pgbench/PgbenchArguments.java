package dev.pgtremor.producers.pgbench;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.output.PgbenchScripts;
import dev.pgtremor.producers.tools.SweepArguments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** pgbench's arguments in a sweep. */
final class PgbenchArguments implements SweepArguments {
    private static final List<String> BUILT_IN_SCRIPTS =
            List.of(PgbenchScripts.TPCB, PgbenchScripts.SIMPLE_UPDATE, PgbenchScripts.SELECT_ONLY);

    private final List<String> words;
    private final PgbenchOptions options;

    PgbenchArguments(List<String> words) {
        this.words = List.copyOf(words);
        options = PgbenchOptions.parse(words);
    }

    @Override
    public Map<String, String> planKeys() {
        Map<String, String> keys = new LinkedHashMap<>();
        for (PgbenchOptions.Given given : options.options()) {
            switch (given.name()) {
                case "time", "transactions" -> keys.putIfAbsent("duration", given.word());
                case "initialize" -> keys.putIfAbsent("init", given.word());
                case "client" -> keys.putIfAbsent("clients", given.word());
                case "jobs" -> keys.putIfAbsent("threads", given.word());
                case "rate" -> keys.putIfAbsent("rate", given.word());
                case "select-only", "skip-some-updates", "builtin", "file" -> keys.putIfAbsent("script", given.word());
                default -> {}
            }
        }
        return keys;
    }

    @Override
    public boolean namesConnection() {
        return !options.operands().isEmpty()
                || Stream.of("host", "port", "username", "dbname").anyMatch(options::has);
    }

    @Override
    public SweepArguments at(Parameters point, Path folder) {
        List<String> all = new ArrayList<>(words);
        for (PgbenchOptions.Given file : fileOptions()) {
            if (!file.value().isEmpty() && Files.exists(folder.resolve(withoutWeight(file.value())))) {
                String word = words.get(file.valueIndex());
                all.set(
                        file.valueIndex(),
                        word.substring(0, word.length() - file.value().length()) + folder.resolve(file.value()));
            }
        }
        point.values()
                .forEach((name, value) -> all.addAll(
                        switch (name) {
                            case "clients" -> List.of("-c", value);
                            case "threads" -> List.of("-j", value);
                            case "rate" -> List.of("-R", value);
                            case "script" ->
                                BUILT_IN_SCRIPTS.contains(value)
                                        ? List.of("-b", value)
                                        : List.of("-f", folder.resolve(value).toString());
                            default -> List.<String>of();
                        }));
        // A built-in script finds the scale by itself, and complains if it is told.
        String scale = point.get("scale");
        if (scale != null && PgbenchOptions.parse(all).has("file")) {
            all.addAll(List.of("-s", scale));
        }
        return new PgbenchArguments(all);
    }

    @Override
    public int clients() {
        return options.last("client")
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::valueOf)
                .orElse(1);
    }

    @Override
    public List<Path> scriptFiles() {
        return fileOptions().stream()
                .map(file -> Path.of(withoutWeight(file.value())))
                .toList();
    }

    @Override
    public List<String> run(Duration duration, Parameters variables, @Nullable Path logs) {
        List<String> all = new ArrayList<>(words);
        // pgbench's one thread is often the bottleneck, and would hide any change in the server.
        if (!options.has("jobs")) {
            all.addAll(List.of(
                    "-j",
                    String.valueOf(Math.min(clients(), Runtime.getRuntime().availableProcessors()))));
        }
        variables.values().forEach((name, value) -> all.addAll(List.of("-D", name + "=" + value)));
        all.addAll(List.of("-T", String.valueOf(duration.toSeconds())));
        if (logs != null) {
            all.addAll(List.of("-l", "--log-prefix=" + logs.resolve("transactions")));
        }
        return all;
    }

    @Override
    public List<List<String>> init(int scale, Parameters variables, List<String> initOptions) {
        return List.of(Stream.concat(Stream.of("-i", "-q", "-s", String.valueOf(scale)), initOptions.stream())
                .toList());
    }

    private List<PgbenchOptions.Given> fileOptions() {
        return options.options().stream()
                .filter(given -> given.name().equals("file"))
                .toList();
    }

    private static String withoutWeight(String script) {
        return script.replaceFirst("@\\d+$", "");
    }
}

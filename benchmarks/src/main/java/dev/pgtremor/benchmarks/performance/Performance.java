package dev.pgtremor.benchmarks.performance;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Programs;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Measures the parts that are named, or all, each in a new home, and prints one table. */
public final class Performance {
    private interface Part {
        void measure(Bench bench) throws Exception;
    }

    private Performance() {}

    public static void measure(List<String> names) throws Exception {
        Map<String, Part> parts = new LinkedHashMap<>();
        parts.put("cost", Disturbance::cost);
        parts.put("sampler", Disturbance::sampler);
        parts.put("delay", Delay::measure);
        parts.put("replay", ReplayRate::measure);
        parts.put("log", LogRate::fromAFile);
        parts.put("live-log", LogRate::live);
        parts.put("crowd", ManyRuns::atOnce);
        parts.put("points", BigStudies::points);
        parts.put("runs", BigStudies::runs);
        parts.put("revisions", BigStudies::revisions);
        parts.put("start", Commands::start);
        parts.put("growth", Commands::growth);
        parts.put("day", Commands::day);
        parts.put("home", BigHome::measure);
        List<String> chosen = names.isEmpty() ? List.copyOf(parts.keySet()) : names;
        if (!parts.keySet().containsAll(chosen)) {
            throw Failure.badInput("the parts are " + String.join(", ", parts.keySet()));
        }
        List<String> missing = Stream.concat(
                        chosen.contains("log") ? Stream.of("mawk", "duckdb", "taskset") : Stream.empty(),
                        chosen.contains("growth") || chosen.contains("day") ? Stream.of("time") : Stream.empty())
                .filter(program -> Programs.onPath(program).isEmpty())
                .toList();
        if (!missing.isEmpty()) {
            throw Failure.unreachable("put " + String.join(" and ", missing)
                    + " on PATH, or name other parts; conda-forge has duckdb-cli, and Debian the rest");
        }
        System.out.println("| what | measured | beside | steal |\n|---|---|---|---|");
        for (String name : chosen) {
            try (Bench bench = new Bench()) {
                requireNonNull(parts.get(name)).measure(bench);
            }
        }
    }

    public static void soak(int minutes) throws Exception {
        try (Bench bench = new Bench()) {
            ManyRuns.soak(bench, minutes);
        }
    }
}

package dev.pgtremor.benchmarks.paired;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgtremor.benchmarks.WanderingLoad;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Runs studies through the built product, and keeps each one's home and result in a folder. A study that has a result there is
 * not run again, so a benchmark can be run in pieces, and two can share a study.
 */
final class Lab {
    static final Path LAUNCHER = Path.of("target/app/bin/pgtremor").toAbsolutePath();

    private static final ObjectMapper JSON = new ObjectMapper();

    /** A part of a benchmark: it runs its studies, and prints what they show. */
    interface Part {
        void measure(Lab lab) throws IOException;
    }

    /** The JSON of a study's sweep, with the whole command's time as {@code wall_s}. */
    record Result(Experiment experiment, JsonNode json) {
        String verdict() {
            return json.path("verdict").asText();
        }

        double changePct() {
            return json.path("change_pct").asDouble();
        }

        double widthPct() {
            return json.at("/interval_pct/1").asDouble()
                    - json.at("/interval_pct/0").asDouble();
        }

        double wallS() {
            return json.path("wall_s").asDouble();
        }

        String describe() {
            return String.format(
                    Locale.ROOT,
                    "%-24s %-6s %-12s %+6.2f%% (%+.2f to %+.2f), %d runs a side, %s after %.0f s",
                    experiment.name(),
                    experiment.load() == 0 ? "quiet" : "loaded",
                    verdict(),
                    changePct(),
                    json.at("/interval_pct/0").asDouble(),
                    json.at("/interval_pct/1").asDouble(),
                    json.at("/candidate/runs").asInt(),
                    json.path("ended").asText(),
                    wallS());
        }
    }

    private final Path folder;
    private final double limitS;
    private final long beganNanos = System.nanoTime();
    private boolean ranAny;

    private Lab(Path folder, double limitS) {
        this.folder = folder;
        this.limitS = limitS;
    }

    /** The arguments are the parts, by default all, and a number of minutes that no study after the first may overrun. */
    static void measure(String benchmark, Map<String, Part> parts, List<String> arguments) throws IOException {
        List<String> names =
                arguments.stream().filter(word -> !word.matches("[\\d.]+")).toList();
        if (!parts.keySet().containsAll(names)) {
            System.err.println("the parts of " + benchmark + " are " + String.join(", ", parts.keySet()));
            System.exit(2);
        }
        double minutes = arguments.stream()
                .filter(word -> !names.contains(word))
                .mapToDouble(Double::parseDouble)
                .findFirst()
                .orElse(Double.POSITIVE_INFINITY);
        Lab lab = new Lab(Path.of("benchmarks/target/studies").toAbsolutePath(), minutes * 60);
        System.out.println("results are kept in " + lab.folder + "; remove it to measure anew");
        for (String name : names.isEmpty() ? parts.keySet() : names) {
            System.out.println("\n" + name);
            parts.getOrDefault(name, none -> {}).measure(lab);
        }
    }

    /** Prints and returns the results of those that have been run, or can be in the time that is left. */
    List<Result> run(List<Experiment> experiments) throws IOException {
        List<Result> results = new ArrayList<>();
        for (Experiment experiment : experiments) {
            Path kept = folder.resolve(experiment.name()).resolve("result.json");
            double spentS = (double) (System.nanoTime() - beganNanos) / 1e9;
            if (!Files.exists(kept) && limitS > 0 && (!ranAny || spentS + (double) experiment.seconds() <= limitS)) {
                ranAny = true;
                JSON.writeValue(kept.toFile(), sweep(experiment));
            }
            if (Files.exists(kept)) {
                results.add(new Result(experiment, JSON.readTree(kept.toFile())));
                say("  %s", results.get(results.size() - 1).describe());
            } else {
                say("  %-24s has not been run", experiment.name());
            }
        }
        return results;
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency of its own
    static void say(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    private JsonNode sweep(Experiment experiment) throws IOException {
        Path home = folder.resolve(experiment.name());
        Folders.remove(home);
        Files.createDirectories(home);
        Files.writeString(home.resolve("plan.yaml"), "experiment: " + experiment.name() + "\n" + experiment.plan());
        for (Map.Entry<String, String> script : experiment.scripts().entrySet()) {
            Files.writeString(home.resolve(script.getKey()), script.getValue());
        }
        List<String> words = new ArrayList<>(List.of(LAUNCHER.toString(), "sweep", "plan.yaml", "--json"));
        words.addAll(experiment.flags());
        ProcessBuilder command = new ProcessBuilder(words)
                .directory(home.toFile())
                .redirectOutput(home.resolve("out.json").toFile())
                .redirectError(home.resolve("progress.txt").toFile());
        command.environment().put("PGTREMOR_HOME", home.toString());
        Thread load = new Thread(experiment.load() == 0 ? () -> {} : new WanderingLoad(experiment.load()));
        load.start();
        try {
            long sweepBegan = System.nanoTime();
            int status = command.start().onExit().join().exitValue();
            if (status != 0 && status != 3) {
                throw new IOException(experiment.name() + " exited with " + status + ":\n"
                        + Programs.endOf(home.resolve("progress.txt")));
            }
            return ((ObjectNode) JSON.readTree(home.resolve("out.json").toFile()))
                    .put("wall_s", (double) (System.nanoTime() - sweepBegan) / 1e9);
        } finally {
            load.interrupt();
        }
    }
}

package dev.pgtremor.benchmarks.paired;

import static dev.pgtremor.benchmarks.paired.Lab.say;

import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.sweep.turns.Pinning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Whether turns give a loss the same size as consecutive runs whose client and server are pinned to the same CPU. */
final class LossSizes {
    /** A fixed wait is a larger share of a faster machine's time, so the designs alternate and meet the same changes of speed. */
    private static final int ROUNDS = 4;

    private static final String PROTOCOL = """
            pgbench: [-S, -c, 4, -j, 1]
            variants: {prepared: {pgbench: [-M, prepared]}, simple: {pgbench: [-M, simple]}}
            """;

    private static final String SLEEP = """
            pgbench: [-n, -M, prepared, -f, sleep.sql]
            variants: {awake: {pgbench: [-D, sleeps=0]}, sleeping: {pgbench: [-D, sleeps=5]}}
            """;

    private static final Map<String, String> SCRIPTS = Map.of("sleep.sql", Experiment.SELECT + """
            \\if random(1, 1000) <= :sleeps
            SELECT pg_sleep(0.001);
            \\endif
            """);

    private LossSizes() {}

    static void measure(Lab lab) throws IOException {
        String cpu = Pinning.of(null).measured().toString();
        compare(lab, "protocol", PROTOCOL, cpu);
        compare(lab, "sleep", SLEEP, cpu);
        // A CPU that idles may run more slowly afterwards. A loop that yields to everything keeps it from idling.
        Process loop = new ProcessBuilder(
                        "chrt", "--idle", "0", "taskset", "-c", cpu, "sh", "-c", "while kill -0 $PPID; do :; done")
                .start();
        try {
            compare(lab, "sleep-never-idle", SLEEP, cpu);
        } finally {
            loop.destroy();
        }
    }

    private static void compare(Lab lab, String name, String plan, String cpu) throws IOException {
        String pinning = """
                duration: 1s
                repeats: 8
                wrapper: [taskset, -c, %s]
                client: [taskset, -c, %s, pgbench]
                """.formatted(cpu, cpu);
        List<Lab.Result> turns = new ArrayList<>();
        List<Lab.Result> pinned = new ArrayList<>();
        for (int round = 1; round <= ROUNDS; round++) {
            Experiment paired =
                    Experiment.of(name + "-" + round + "-paired", 30, "design: paired\nrepeats: 3\n" + plan);
            Experiment consecutive = Experiment.of(name + "-" + round + "-pinned", 45, pinning + plan);
            turns.addAll(lab.run(List.of(paired.with(SCRIPTS).loadedIfEven(round))));
            pinned.addAll(lab.run(List.of(consecutive.with(SCRIPTS).loadedIfEven(round))));
        }
        if (turns.size() == ROUNDS && pinned.size() == ROUNDS) {
            double turnsPct = mean(turns, Lab.Result::changePct);
            double pinnedPct = mean(pinned, Lab.Result::changePct);
            say(
                    "%s: turns give %+.1f%% and pinned runs %+.1f%%, a ratio of %.2f; a transaction takes %.1f and %.1f us more",
                    name,
                    turnsPct,
                    pinnedPct,
                    turnsPct / pinnedPct,
                    mean(turns, LossSizes::addedUs),
                    mean(pinned, LossSizes::addedUs));
        }
    }

    private static double addedUs(Lab.Result result) {
        return 1e6 / result.json().at("/candidate/tps").asDouble()
                - 1e6 / result.json().at("/baseline/tps").asDouble();
    }

    private static double mean(List<Lab.Result> results, ToDoubleFunction<Lab.Result> figure) {
        return Sample.of(results.stream().mapToDouble(figure)).mean();
    }
}

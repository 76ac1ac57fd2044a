package dev.pgtremor.benchmarks.paired;

import java.util.List;
import java.util.Map;

/**
 * One real study.
 *
 * @param plan its text, without the experiment's name
 * @param scripts the files beside the plan, by their names
 * @param seconds about the longest that it takes
 * @param load the seed of a wandering background load; 0 for none
 * @param flags further ones for the sweep command
 */
record Experiment(String name, String plan, Map<String, String> scripts, long seconds, long load, List<String> flags) {
    static final String SELECT = """
            \\set aid random(1, 100000 * :scale)
            SELECT abalance FROM pgbench_accounts WHERE aid = :aid;
            """;

    /** Each has clusters of its own, of the installation that PGTREMOR_POSTGRES_BIN names or the machine has. */
    static Experiment of(String name, long seconds, String plan) {
        return new Experiment(name, "install: auto\n" + plan, Map.of(), seconds, 0, List.of());
    }

    Experiment with(Map<String, String> files) {
        return new Experiment(name, plan, files, seconds, load, flags);
    }

    Experiment flagged(String... more) {
        return new Experiment(name, plan, scripts, seconds, load, List.of(more));
    }

    /** Studies with an even number run beside a load. */
    Experiment loadedIfEven(int number) {
        return new Experiment(name, plan, scripts, seconds, number % 2 == 0 ? number : 0, flags);
    }
}

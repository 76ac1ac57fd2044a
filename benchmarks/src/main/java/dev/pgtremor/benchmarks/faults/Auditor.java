package dev.pgtremor.benchmarks.faults;

import dev.pgtremor.programs.Waiting;
import dev.pgtremor.sinks.influx.Influx;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Audits one site, and gives its pipeline time to catch up before it reports a difference. */
record Auditor(Site site, Load load, Supplier<Influx> influx, Consumer<String> problems) {
    /** A silent run is given up after 60 s, and a storm's digest takes 15. */
    private static final Duration TIME_TO_SETTLE = Duration.ofSeconds(90);

    private static final Duration BETWEEN_AUDITS = Duration.ofSeconds(2);

    /**
     * Audits the runs that have ended since the last call. A fault that empties Kafka has every run sent again, which
     * would hide from the last audit what an earlier fault lost.
     */
    void auditEndedRuns(String occasion) {
        List<Load.Run> ended = load.runs(site).stream()
                .filter(run -> run.exitStatus.isDone() && !run.audited.getAndSet(true))
                .toList();
        if (!ended.isEmpty()) {
            settled(occasion, client -> Audit.ofRuns(site, client, ended));
        }
    }

    Audit auditEverything() {
        // What is still on its way could make a right row wrong.
        if (!Waiting.until(TIME_TO_SETTLE, () -> site.json("status").get("lag").asInt(-1) == 0)) {
            problems.accept(site.name + " does not catch up: " + site.json("status"));
        }
        return settled("at the end", client -> Audit.ofSite(site, client, load.runs(site)));
    }

    private Audit settled(String occasion, Function<Influx, Audit> audit) {
        try (Influx client = influx.get()) {
            long deadline = System.nanoTime() + TIME_TO_SETTLE.toNanos();
            Audit last = audit.apply(client);
            while (!last.problems().isEmpty() && System.nanoTime() < deadline) {
                Site.pause(BETWEEN_AUDITS);
                last = audit.apply(client);
            }
            last.problems().forEach(problem -> problems.accept(site.name + ", " + occasion + ": " + problem));
            return last;
        }
    }
}

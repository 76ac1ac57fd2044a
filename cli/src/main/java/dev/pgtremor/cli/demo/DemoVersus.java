package dev.pgtremor.cli.demo;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.planfile.Versus;
import dev.pgtremor.sweep.running.Host;
import dev.pgtremor.sweep.running.Interruption;
import dev.pgtremor.sweep.running.Preflight;
import dev.pgtremor.sweep.running.Recording;
import dev.pgtremor.sweep.running.Sweep;
import dev.pgtremor.sweep.schedule.Attempt;
import dev.pgtremor.sweep.schedule.Slot;
import dev.pgtremor.transport.KafkaSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The demo's paired study: what it costs to plan a prepared statement anew each time. */
record DemoVersus(Home home, Installation postgres, KafkaSettings kafka) implements Sweep.Listener {
    private static final String CANDIDATE = "plan_cache_mode=force_custom_plan";
    private static final List<String> COMMAND = List.of("pgbench", "-S", "-M", "prepared", "-c", "2");
    private static final String BLOCKS = "4";

    /** Returns the number of its runs. */
    int run(String experiment) {
        note("pgtremor versus --candidate " + CANDIDATE + " --duration 1s --repeats " + BLOCKS + " -- "
                + String.join(" ", COMMAND));
        Map<String, String> keys = Map.of("experiment", experiment, "duration", "1s", "repeats", BLOCKS);
        Plan plan = new Versus("", CANDIDATE, List.of(), COMMAND, keys, Map.of()).plan(Path.of("/"), Map.of());
        Host host = new Host(Map.of(), () -> postgres);
        Preflight.check(plan, host).forEach(problem -> {
            throw problem;
        });
        Recording recording = new Recording(
                new Recorder(
                        home.archives(), () -> Optional.of(kafka), Terminal.notesOnly(this::note), Clock.systemUTC()),
                Duration.ofSeconds(1),
                RunStart.DEFAULT_PAUSE_FLOOR_MS,
                run -> Optional.empty());
        try (Sweep sweep =
                new Sweep(plan, host, home.settings().home().resolve("sweeps"), recording, new Interruption())) {
            int runs = sweep.run(this).attempts().size();
            sweep.forget();
            return runs;
        }
    }

    @Override
    public void note(String text) {
        home.notes().accept(text);
    }

    @Override
    public void beginning(Slot slot, List<Attempt> done) {}

    @Override
    public void ended(List<Attempt> done, List<String> diagnosis) {
        note(done.subList(done.size() - 2, done.size()).stream()
                .map(Attempt::result)
                .sorted(Comparator.comparing(run -> !run.asBaseline()))
                .map(run -> run.variant() + " " + Figures.rounded(requireNonNullElse(run.tps(), 0.0)) + " tps")
                .collect(Collectors.joining(", ", "  ", "")));
        diagnosis.forEach(this::note);
    }
}

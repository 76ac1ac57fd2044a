package dev.pgtremor.sweep.running;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Partner;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.profiling.Perf;
import dev.pgtremor.producers.profiling.Profiler;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.sweep.plan.Paired;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.turns.Pinning;
import dev.pgtremor.sweep.turns.Switch;
import dev.pgtremor.sweep.turns.Turns;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Runs the blocks of a paired study. In each, both servers start afresh, and their clients warm up and are measured in turns.
 * Every stage takes the sides in the block's order, which the schedule balances.
 */
final class PairedBlocks {
    /** A run is lengthened to hold so many turns. */
    private static final int FEWEST_TURNS = 10;

    /** Copying the data folders may take this part of the study's time. Large ones are therefore copied seldom. */
    private static final double COPYING_SHARE = 0.15;

    /** A pair of variants at a point. */
    private record Match(Set<String> variants, Point point) {}

    private final Plan plan;
    private final Paired paired;
    private final Pinning pinning;
    private final Recording recording;
    private final Interruption interruption;
    private final Consumer<String> notes;
    private final Map<Match, Duration> turnLengths = new HashMap<>();
    private double copyingCreditNanos;

    PairedBlocks(Plan plan, Recording recording, Interruption interruption, Consumer<String> notes) {
        this.plan = plan;
        this.recording = recording;
        this.interruption = interruption;
        this.notes = notes;
        paired = requireNonNull(plan.paired());
        pinning = Pinning.of(paired.cpus());
    }

    /** Returns the two trials' runs, which finished or failed. */
    List<RunResult> run(List<Trial> trials) {
        renewFolders(trials);
        List<Path> executables = trials.stream()
                .flatMap(trial -> trial.steps().server().executable().stream())
                .toList();
        Perf perf = recording.perf();
        // This thread starts the servers and their clients, and a perf that they all inherit costs them the least.
        try (Profiler followed = perf == null || executables.size() < trials.size() ? null : perf.follow(executables)) {
            return run(trials, followed);
        }
    }

    private List<RunResult> run(List<Trial> trials, @Nullable Profiler followed) {
        long beganNanos = System.nanoTime();
        trials.forEach(trial -> trial.getReady(null));
        Path logs = trials.get(0).steps().scratch().resolve("logs");
        PairedSide first = new PairedSide(trials.get(0), pinning, logs.resolve("1"));
        PairedSide second = new PairedSide(trials.get(1), pinning, logs.resolve("2"));
        boolean shared = first.postmaster == second.postmaster && first.postmaster != 0;
        if (shared) {
            PairedChecks.checkSharing(plan, first.variant, second.variant);
        }
        try (Switch signals = new Switch(pinning.spare())) {
            Duration turn = turnLengths.computeIfAbsent(
                    new Match(
                            Set.of(first.variant.name(), second.variant.name()),
                            trials.get(0).slot().point()),
                    match -> probe(List.of(first, second), match.point(), signals));
            String id = ArchiveStore.newRunId(System.currentTimeMillis());
            String cpus = pinning.measured().toString();
            double turnMs = (double) turn.toMillis();
            boolean apart = first.ownServer() && second.ownServer();
            try (SideRun one = new SideRun(
                            first,
                            new Block(id, second.variant.name(), cpus, turnMs, apart),
                            duration(turn),
                            recording,
                            followed,
                            shared);
                    SideRun other = new SideRun(
                            second,
                            new Block(id, first.variant.name(), cpus, turnMs, apart),
                            duration(turn),
                            recording,
                            followed,
                            shared)) {
                measure(one, other, turn, signals);
                boolean baselineFirst = first.variant.equals(plan.variants().get(0));
                List<RunResult> results = baselineFirst ? end(one, other, first) : end(other, one, second);
                return baselineFirst ? results : List.of(results.get(1), results.get(0));
            }
        } finally {
            Folders.remove(logs);
            copyingCreditNanos += COPYING_SHARE * (double) (System.nanoTime() - beganNanos);
        }
    }

    /** Where a folder lies on the disk and in memory is luck that would otherwise stay with one side for the whole study. */
    private void renewFolders(List<Trial> trials) {
        if (copyingCreditNanos > 0) {
            long beganNanos = System.nanoTime();
            trials.forEach(trial -> trial.steps().server().renewFolder(interruption));
            copyingCreditNanos -= (double) (System.nanoTime() - beganNanos);
        }
    }

    private Duration probe(List<PairedSide> sides, Point point, Switch signals) {
        Duration turn = TurnProbe.turn(sides, paired.turn(), signals, interruption);
        String where = plan.points().size() > 1 ? " at " + plan.nameOf(point) : "";
        notes.accept("the sides take turns of " + turn.toMillis() + " ms on "
                + (pinning.measured().count() == 1 ? "CPU " : "CPUs ") + pinning.measured()
                + (turn.equals(paired.turn()) ? "" : ", because some transactions" + where + " are long")
                + (duration(turn).equals(plan.duration())
                        ? ""
                        : "; each run then takes "
                                + Figures.count(duration(turn).toSeconds(), "second")));
        return turn;
    }

    private Duration duration(Duration turn) {
        long leastS = (turn.toMillis() * FEWEST_TURNS + 999) / 1000;
        return Duration.ofSeconds(Math.max(plan.duration().toSeconds(), leastS));
    }

    private void measure(SideRun one, SideRun other, Duration turn, Switch signals) {
        Turns turns = new Turns(signals, turn, interruption::happened);
        one.start(signals, turns);
        other.start(signals, turns);
        if (!plan.warmup().isZero()) {
            turns.take(one.warmingUp(), other.warmingUp(), plan.warmup());
        }
        interruption.check();
        turns.take(one.begin(), other.begin(), duration(turn));
        one.release();
        other.release();
        // Before PostgreSQL 15, each side waits half a second for its statistics.
        Flux.just(one, other)
                .flatMap(side -> Mono.fromRunnable(side::count).subscribeOn(Schedulers.boundedElastic()))
                .blockLast();
    }

    /** Returns the baseline's run, and then the candidate's. */
    private List<RunResult> end(SideRun baseline, SideRun candidate, PairedSide baselinesSide) {
        boolean interrupted = interruption.happened();
        RunResult base = baseline.end(null, interrupted);
        List<RunResult> results =
                List.of(base, candidate.end(paired.reference() ? partner(base, baselinesSide) : null, interrupted));
        if (results.stream().anyMatch(result -> result.status() == RunStatus.INCOMPLETE)) {
            throw new Interruption.Stopped();
        }
        return results;
    }

    /** A reference without a revision goes by its build, so that a history sees when it has been replaced. */
    private static @Nullable Partner partner(RunResult reference, PairedSide side) {
        double tps = requireNonNullElse(reference.tps(), 0.0);
        String revision = reference.revision() != null
                ? reference.revision()
                : side.trial.steps().server().build().orElse(null);
        return reference.status() == RunStatus.COMPLETE && tps > 0
                ? new Partner(revision, tps, reference.cpuUs())
                : null;
    }
}

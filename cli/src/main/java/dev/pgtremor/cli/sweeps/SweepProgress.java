package dev.pgtremor.cli.sweeps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.cli.console.Console;
import dev.pgtremor.cli.console.ProgressBar;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Standing;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.results.SweepResult;
import dev.pgtremor.sweep.running.Sweep;
import dev.pgtremor.sweep.schedule.Attempt;
import dev.pgtremor.sweep.schedule.Schedule;
import dev.pgtremor.sweep.schedule.Slot;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;

/** Shows how a sweep goes, on standard error: a line for each run or paired block, and on a terminal a bar under them that moves. */
final class SweepProgress implements Sweep.Listener, AutoCloseable {
    private final Plan plan;
    private final Schedule schedule;
    private final ProgressBar bar;
    private final boolean terminal;
    private final Set<String> noted = new HashSet<>();
    private final Disposable ticks;
    private double spentS;
    private double leftS;
    private long sinceNanos;
    private String verdict = "";
    private boolean running;
    private List<Attempt> attempts = List.of();

    SweepProgress(Console console, Plan plan) {
        bar = new ProgressBar(console);
        terminal = console.onTerminal();
        this.plan = plan;
        schedule = new Schedule(plan);
        ticks = terminal
                ? Flux.interval(Duration.ofSeconds(1))
                        .subscribe(
                                second -> tick(),
                                error -> note("the progress bar has stopped: " + Failure.reason(error)))
                : Disposables.disposed();
    }

    /** Prints each note only once, because every run would repeat it. */
    @Override
    public synchronized void note(String text) {
        if (noted.add(text)) {
            bar.println("pgtremor: " + Figures.printable(text));
        }
    }

    @Override
    public synchronized void beginning(Slot slot, List<Attempt> done) {
        update(done);
        running = true;
        moveBar();
    }

    @Override
    public synchronized void ended(List<Attempt> done, List<String> diagnosis) {
        update(done);
        Attempt last = done.get(done.size() - 1);
        RunResult run = last.result();
        String progress = moveBar();
        String point = plan.nameOf(last.slot().point());
        bar.println(Figures.printable(
                "pgtremor: run " + done.size() + (plan.repeats() == null ? "" : " of " + schedule.mostRuns())
                        + ", " + run.variant() + (point.isEmpty() ? "" : " at " + point) + ": "
                        + outcome(run)
                        + (terminal ? "" : " " + progress)));
        print(diagnosis);
    }

    @Override
    public synchronized void blockEnded(List<Attempt> done, List<String> diagnosis) {
        update(done);
        String progress = moveBar();
        String baseline = plan.variants().get(0).name();
        List<Attempt> sides = done.subList(done.size() - 2, done.size()).stream()
                .sorted(Comparator.comparing(side -> !side.slot().variant().equals(baseline)))
                .toList();
        String point = plan.nameOf(sides.get(0).slot().point());
        bar.println(Figures.printable("pgtremor: block " + done.size() / 2
                + (plan.repeats() == null ? "" : " of " + schedule.mostRuns() / 2)
                + (point.isEmpty() ? "" : " at " + point) + ": "
                + sides.stream()
                        .map(side -> side.slot().variant() + " " + outcome(side.result()))
                        .collect(Collectors.joining(", "))
                + (terminal ? "" : " " + progress)));
        print(diagnosis);
    }

    @Override
    public synchronized void close() {
        ticks.dispose();
        bar.close();
        running = false;
    }

    /** The study's finished runs so far, also those from before it was resumed. */
    synchronized List<Attempt> attempts() {
        return attempts;
    }

    private static String outcome(RunResult run) {
        return run.status() == RunStatus.COMPLETE
                ? Figures.rounded(requireNonNullElse(run.tps(), 0.0)) + " tps"
                : "FAILED, recorded as " + run.id();
    }

    private void print(List<String> diagnosis) {
        diagnosis.forEach(line -> bar.println("    " + Figures.printable(line.replace('\t', ' '))));
    }

    private void update(List<Attempt> done) {
        attempts = done;
        spentS = Schedule.spent(done);
        leftS = schedule.secondsLeft(done);
        sinceNanos = System.nanoTime();
        verdict = schedule.standings(done).stream()
                .map(Standing::comparison)
                .filter(comparison -> comparison.changePct() != null)
                .min(SweepResult.WORST_FIRST)
                .map(this::soFar)
                .orElse("");
    }

    /** A change gets a question mark until its evidence is strong enough for a verdict that is checked after every run. */
    private String soFar(Comparison comparison) {
        boolean unproven = comparison.verdict().changed()
                && comparison.evidence() < plan.rules().enoughEvidence()
                && !Comparisons.failuresDecide(comparison);
        return ", so far " + Figures.signedPct(requireNonNull(comparison.changePct())) + " "
                + comparison.metric().noun()
                + ", " + comparison.verdict().label() + (unproven ? "?" : "")
                + (plan.variants().size() > 2 ? " for " + comparison.candidate().name() : "");
    }

    private String moveBar() {
        double sinceS = Math.min(leftS, (System.nanoTime() - sinceNanos) / 1e9);
        return bar.show(
                (spentS + sinceS) / Math.max(1e-3, spentS + leftS),
                (plan.repeats() == null ? "at most " : "") + SweepText.time(Math.round(leftS - sinceS)) + " left"
                        + Figures.printable(verdict));
    }

    private synchronized void tick() {
        if (running) {
            moveBar();
        }
    }
}

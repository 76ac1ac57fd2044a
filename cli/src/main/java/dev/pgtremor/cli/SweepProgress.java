package dev.pgtremor.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Standing;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.running.Sweep;
import dev.pgtremor.sweep.schedule.Attempt;
import dev.pgtremor.sweep.schedule.Schedule;
import dev.pgtremor.sweep.schedule.Slot;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;

/** Shows how a sweep goes, on standard error: a line for each run, and on a terminal a bar under them that moves. */
final class SweepProgress implements Sweep.Listener, AutoCloseable {
    private static final int WIDTH = 16;

    /** A longer bar would wrap, and could not be drawn over. */
    private static final int COLUMNS = 79;

    private static final String ERASE_LINE = "\r\033[K";

    private final Plan plan;
    private final Schedule schedule;
    private final PrintStream err;
    private final boolean terminal;
    private final Set<String> noted = new HashSet<>();
    private final Disposable ticks;
    private double spentS;
    private double leftS;
    private long sinceNanos;
    private String verdict = "";
    private boolean running;

    SweepProgress(Console console, Plan plan) {
        err = console.err();
        terminal = console.onTerminal();
        this.plan = plan;
        schedule = new Schedule(plan);
        ticks = terminal ? Flux.interval(Duration.ofSeconds(1)).subscribe(tick -> draw()) : Disposables.disposed();
    }

    /** Such as "45 s", "12 min" or "2 h 5 min". */
    static String time(long seconds) {
        long minutes = Math.round(seconds / 60.0);
        return seconds < 120
                ? seconds + " s"
                : minutes < 120 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }

    /** Once only, for each run would say the same. */
    @Override
    public synchronized void note(String text) {
        if (noted.add(text)) {
            say("pgtremor: " + Figures.printable(text));
        }
    }

    @Override
    public synchronized void beginning(Slot slot, List<Attempt> done) {
        take(done);
        running = true;
        draw();
    }

    @Override
    public synchronized void ended(List<Attempt> done, List<String> account) {
        take(done);
        Attempt last = done.get(done.size() - 1);
        RunResult run = last.result();
        String point = plan.nameOf(last.slot().point());
        say(Figures.printable(
                "pgtremor: run " + done.size() + (plan.repeats() == null ? "" : " of " + schedule.mostRuns())
                        + ", " + run.variant() + (point.isEmpty() ? "" : " at " + point) + ": "
                        + (run.status() == RunStatus.COMPLETE
                                ? Figures.rounded(requireNonNullElse(run.tps(), 0.0)) + " tps"
                                : "FAILED, recorded as " + run.id())
                        + (terminal ? "" : " " + bar())));
        account.forEach(line -> say("    " + Figures.printable(line.replace('\t', ' '))));
    }

    @Override
    public synchronized void close() {
        ticks.dispose();
        if (terminal && running) {
            err.print(ERASE_LINE);
        }
        running = false;
    }

    private void take(List<Attempt> done) {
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

    /** A change that would not bear being looked at so often gets a question mark. */
    private String soFar(Comparison comparison) {
        boolean unproven = comparison.verdict().changed()
                && comparison.evidence() < plan.rules().enoughEvidence()
                && !Comparisons.onlyCandidateFailed(comparison);
        return ", so far " + Figures.signedPct(requireNonNull(comparison.changePct())) + " "
                + comparison.verdict().label() + (unproven ? "?" : "")
                + (plan.variants().size() > 2 ? " for " + comparison.candidate().name() : "");
    }

    private String bar() {
        double sinceS = Math.min(leftS, (System.nanoTime() - sinceNanos) / 1e9);
        int filled = (int) (WIDTH * (spentS + sinceS) / Math.max(1e-3, spentS + leftS) + 1e-6);
        return "[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + (plan.repeats() == null ? "at most " : "")
                + time(Math.round(leftS - sinceS)) + " left" + Figures.printable(verdict);
    }

    private synchronized void draw() {
        if (terminal && running) {
            String bar = bar();
            err.print(ERASE_LINE + bar.substring(0, Math.min(bar.length(), COLUMNS)));
        }
    }

    private void say(String line) {
        err.println((terminal ? ERASE_LINE : "") + line);
        draw();
    }
}

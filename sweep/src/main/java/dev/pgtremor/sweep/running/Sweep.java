package dev.pgtremor.sweep.running;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.schedule.Attempt;
import dev.pgtremor.sweep.schedule.Ending;
import dev.pgtremor.sweep.schedule.Schedule;
import dev.pgtremor.sweep.schedule.Slot;
import dev.pgtremor.sweep.schedule.Turn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs or resumes the study that a plan describes. It keeps other sweeps of its experiment out until it is closed. */
public final class Sweep implements AutoCloseable {
    /** Is told how the study goes, on the thread that runs it. */
    public interface Listener {
        void note(String text);

        /** Called before each run, with the runs that have been made. */
        void beginning(Slot slot, List<Attempt> done);

        /** Called after each run, which is the last of {@code done}. The diagnosis says why it failed, if it did. */
        void ended(List<Attempt> done, List<String> diagnosis);
    }

    /** How a study ended, and all its runs. */
    public record Outcome(Ending ending, List<Attempt> attempts) {
        public Outcome {
            attempts = List.copyOf(attempts);
        }
    }

    private final Plan plan;
    private final Host host;
    private final Recording recording;
    private final Interruption interruption;
    private final Path folder;
    private final String fingerprint;
    private final Journal journal;
    private final Map<String, StepRunner> variants = new LinkedHashMap<>();

    /** The plan must have passed its {@link Preflight}. {@code sweeps} is the home's folder for all sweeps. */
    public Sweep(Plan plan, Host host, Path sweeps, Recording recording, Interruption interruption) {
        this.plan = plan;
        this.host = host;
        this.recording = recording;
        this.interruption = interruption;
        folder = sweeps.resolve(plan.experiment().replaceAll("[^\\w-]+", "_").replaceFirst("(.{40}).+", "$1") + "-"
                + new Digest().add(plan.experiment()).hex().substring(0, 8));
        fingerprint = Fingerprint.of(plan, host);
        journal = new Journal(folder, fingerprint);
    }

    /** The experiment's own folder in the home. */
    public Path folder() {
        return folder;
    }

    /**
     * Makes the runs that are still missing, and removes the servers that it made.
     *
     * @throws Interruption.Stopped if it was interrupted; like after any failure, a new sweep of the plan goes on from there
     */
    public Outcome run(Listener listener) {
        List<Attempt> done = new ArrayList<>(recordedAttempts());
        if (!done.isEmpty()) {
            listener.note("resuming after " + Figures.count(done.size(), "run") + "; --restart begins anew");
        } else if (journal.hasOthers()) {
            listener.note("an unfinished sweep of this experiment had another plan or build, so this one begins anew");
        }
        Schedule schedule = new Schedule(plan);
        Turn turn = schedule.next(done);
        try {
            Slot previous = null;
            while (turn instanceof Slot slot) {
                if (previous == null) {
                    prepare(done, listener);
                }
                attempt(slot, previous, done, listener);
                previous = slot;
                turn = schedule.next(done);
            }
        } catch (Failure e) {
            interruption.pause(Trial.TIME_FOR_A_SIGNAL);
            throw e;
        } finally {
            variants.values().forEach(steps -> steps.server().close());
        }
        return new Outcome((Ending) turn, done);
    }

    /** Makes the next sweep of this plan a new study. */
    public void forget() {
        journal.forget();
    }

    @Override
    public void close() {
        journal.close();
    }

    private List<Attempt> recordedAttempts() {
        return Journal.read(folder, fingerprint).stream()
                .filter(entry -> plan.points().contains(entry.slot().point()))
                .flatMap(entry -> recording.archived().apply(entry.run()).stream()
                        .filter(result -> result.status() == RunStatus.COMPLETE || result.status() == RunStatus.ABORTED)
                        .map(result -> new Attempt(
                                entry.slot(),
                                result,
                                requireNonNullElse(
                                        entry.seconds(),
                                        plan.expectedSeconds(entry.slot().point())))))
                .toList();
    }

    private void prepare(List<Attempt> done, Listener listener) {
        List<VariantCommands> allCommands = plan.variants().stream()
                .map(variant -> new VariantCommands(plan, variant, host.client(plan, variant)))
                .toList();
        int connections = allCommands.stream()
                .mapToInt(VariantCommands::mostConnections)
                .max()
                .orElseThrow();
        Map<String, Integer> scales = new HashMap<>();
        for (VariantCommands commands : allCommands) {
            interruption.check();
            Variant variant = commands.variant();
            ServerUnderTest underTest;
            if (variant.server() instanceof Variant.Installed server) {
                listener.note("making a cluster and its tables for " + variant.name());
                underTest = new OwnServer(plan, variant, server, host.installation(variant, server), connections);
            } else {
                UsersServer users =
                        new UsersServer(variant, (Variant.Existing) variant.server(), host, scales, interruption);
                if (!plan.scaleVaries()
                        && !Attempt.arm(done, variant.name()).runs().isEmpty()) {
                    users.wasSetUp(plan.points().get(0));
                }
                underTest = users;
            }
            StepRunner steps = new StepRunner(commands, underTest, folder, interruption);
            variants.put(variant.name(), steps);
            underTest.prepare(steps);
        }
    }

    private void attempt(Slot slot, @Nullable Slot previous, List<Attempt> done, Listener listener) {
        interruption.check();
        listener.beginning(slot, List.copyOf(done));
        long beganNanos = System.nanoTime();
        StepRunner steps = requireNonNull(variants.get(slot.variant()));
        Trial trial = new Trial(slot, steps, run -> journal.note(new Journal.Entry(run, slot, null)));
        RunResult result = trial.run(previous, recording);
        steps.server().endRun();
        double seconds = (System.nanoTime() - beganNanos) / 1e9;
        journal.note(new Journal.Entry(result.id(), slot, seconds));
        done.add(new Attempt(slot, result, seconds));
        listener.ended(List.copyOf(done), result.status() == RunStatus.ABORTED ? trial.diagnosis() : List.of());
        if (result.status() == RunStatus.ABORTED) {
            // The next run's hooks should not meet a server that is still recovering.
            steps.server().awaitReady(slot.point());
        }
    }
}

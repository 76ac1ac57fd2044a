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
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs or resumes the study that a plan describes. It keeps other sweeps of its experiment out until it is closed. */
public final class Sweep implements AutoCloseable {
    /** Is told how the study goes, on the thread that runs it. */
    public interface Listener {
        void note(String text);

        /** Called before each run, with the runs that have been made. */
        void beginning(Slot slot, List<Attempt> done);

        /** Called after each run, which is the last of {@code done}. The diagnosis says why it failed, if it did. */
        void ended(List<Attempt> done, List<String> diagnosis);

        /** Called in its place after each block of a paired study, whose runs are the last two of {@code done}. */
        default void blockEnded(List<Attempt> done, List<String> diagnosis) {
            ended(done, diagnosis);
        }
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
        folder = folderOf(plan, sweeps);
        fingerprint = Fingerprint.of(plan, host);
        journal = new Journal(folder, fingerprint);
    }

    /** The ids of the runs that a sweep of this plan would resume after. It changes nothing, and takes no lock. */
    public static Set<String> runsSoFar(Plan plan, Host host, Path sweeps) {
        return Journal.read(folderOf(plan, sweeps), Fingerprint.of(plan, host)).stream()
                .map(Journal.Entry::run)
                .collect(Collectors.toSet());
    }

    private static Path folderOf(Plan plan, Path sweeps) {
        return sweeps.resolve(plan.experiment().replaceAll("[^\\w-]+", "_").replaceFirst("(.{40}).+", "$1") + "-"
                + new Digest().add(plan.experiment()).hex().substring(0, 8));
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
        List<Attempt> done =
                new ArrayList<>(plan.paired() == null ? recordedAttempts() : wholeBlocks(recordedAttempts()));
        if (!done.isEmpty()) {
            listener.note("resuming after " + Figures.count(done.size(), "run") + "; --restart begins anew");
        } else if (journal.hasOthers()) {
            listener.note("an unfinished sweep of this experiment had another plan or build, so this one begins anew");
        }
        Schedule schedule = new Schedule(plan);
        Turn turn = schedule.next(done);
        try {
            Slot previous = null;
            PairedBlocks blocks =
                    plan.paired() == null ? null : new PairedBlocks(plan, recording, interruption, listener::note);
            while (turn instanceof Slot slot) {
                Slot before = previous;
                if (previous == null) {
                    prepare(done, listener);
                }
                interruption.check();
                listener.beginning(slot, List.copyOf(done));
                attempt(
                        schedule.together(slot),
                        trials -> blocks != null
                                ? blocks.run(trials)
                                : List.of(trials.get(0).run(before, recording)),
                        done,
                        listener);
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
            StepRunner steps = new StepRunner(commands, underTest, folder, interruption, Map.of());
            variants.put(variant.name(), steps);
            underTest.prepare(steps);
        }
    }

    /** Makes one run, or the two of a paired block. Each is booked an equal part of the time. */
    private void attempt(
            List<Slot> slots, Function<List<Trial>, List<RunResult>> running, List<Attempt> done, Listener listener) {
        long beganNanos = System.nanoTime();
        List<Trial> trials = slots.stream()
                .map(slot -> new Trial(
                        slot,
                        requireNonNull(variants.get(slot.variant())),
                        run -> journal.note(new Journal.Entry(run, slot, null)),
                        listener::note))
                .toList();
        List<RunResult> results;
        try {
            results = running.apply(trials);
            for (int i = 0; i < trials.size(); i++) {
                trials.get(i).followUp(results.get(i));
            }
        } finally {
            trials.forEach(Trial::close);
        }
        trials.forEach(trial -> trial.steps().server().endRun());
        double seconds = (System.nanoTime() - beganNanos) / 1e9 / slots.size();
        List<Trial> failed = new ArrayList<>();
        for (int i = 0; i < slots.size(); i++) {
            journal.note(new Journal.Entry(results.get(i).id(), slots.get(i), seconds));
            done.add(new Attempt(slots.get(i), results.get(i), seconds));
            if (results.get(i).status() == RunStatus.ABORTED) {
                failed.add(trials.get(i));
            }
        }
        List<String> diagnosis =
                failed.stream().flatMap(trial -> trial.diagnosis().stream()).toList();
        if (plan.paired() == null) {
            listener.ended(List.copyOf(done), diagnosis);
        } else {
            listener.blockEnded(List.copyOf(done), diagnosis);
        }
        // The next run's hooks should not meet a server that is still recovering.
        failed.forEach(trial -> trial.steps().server().awaitReady(trial.slot().point()));
    }

    /** A block that lost a side, to a kill or to {@code runs exclude}, is made again. */
    private static List<Attempt> wholeBlocks(List<Attempt> attempts) {
        Function<Attempt, String> block =
                attempt -> requireNonNull(attempt.result().block()).id();
        Map<String, Long> sides = attempts.stream().collect(Collectors.groupingBy(block, Collectors.counting()));
        return attempts.stream()
                .filter(attempt -> sides.getOrDefault(block.apply(attempt), 0L) == 2)
                .toList();
    }
}

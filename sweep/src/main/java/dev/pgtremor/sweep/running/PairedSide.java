package dev.pgtremor.sweep.running;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.pgbench.PgbenchInTurns;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.sweep.plan.Cpus;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.turns.BackgroundProcesses;
import dev.pgtremor.sweep.turns.Client;
import dev.pgtremor.sweep.turns.Contender;
import dev.pgtremor.sweep.turns.Pinning;
import dev.pgtremor.sweep.turns.Switch;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** One side of a paired block whose server is ready: it pins that server, and starts and pins its clients. */
final class PairedSide {
    /** With the vacuum that pgbench does first, and a thousand connections on one CPU. */
    private static final Duration TIME_TO_CONNECT = Duration.ofMinutes(2);

    private static final Duration POLL = Duration.ofMillis(5);

    final Trial trial;
    final Variant variant;
    /** 0 if the server has died. */
    final long postmaster;

    private final StepRunner steps;
    private final Point point;
    private final Pinning pinning;
    private final Path folder;
    /** Tells this side's backends from the other's, and from those of any other pgbench. */
    private final String application =
            "pgbench-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());

    /** The folder is for its clients' logs. */
    PairedSide(Trial trial, Pinning pinning, Path folder) {
        this.trial = trial;
        this.pinning = pinning;
        this.folder = folder;
        steps = trial.steps();
        variant = steps.commands().variant();
        point = trial.slot().point();
        if (ownServer()) {
            postmaster = steps.server().postmaster();
            return;
        }
        try (Backends backends = new Backends(steps.server(), point)) {
            postmaster = backends.postmasterIfPinnable(variant.name(), pinning.measured());
        } catch (SQLException e) {
            throw Failure.unreachable("cannot connect for " + variant.name() + " (" + Failure.reason(e) + ")", e);
        }
    }

    /** Only then are its background processes ours to pin and to stop. */
    boolean ownServer() {
        return variant.server() instanceof Variant.Installed;
    }

    /** The command as the user would type it. */
    List<String> words(Duration duration) {
        return steps.commands().inTurns(point, duration, pinning.measured().count());
    }

    Map<String, String> environment() {
        Map<String, String> environment = steps.environment(point, trial.slot().repeat());
        environment.put("PGAPPNAME", application);
        return environment;
    }

    List<PgbenchInTurns.Share> shares() {
        return pgbench().shares(pinning.measured().count());
    }

    /**
     * Pins the server, and returns when all clients have connected or one has failed. They are still running then. Idle
     * connections were opened before, which is quicker on all CPUs, and stay unpinned.
     */
    Contender start(Switch signals) {
        BackgroundProcesses background = new BackgroundProcesses(ownServer() ? postmaster : 0);
        if (ownServer() && postmaster != 0) {
            pin(pinning.measured(), List.of(postmaster));
            pin(pinning.measured(), background.pids());
        }
        Folders.remove(folder);
        Contender contender = new Contender(signals, background);
        Set<Long> known = new HashSet<>();
        List<PgbenchInTurns.Share> shares = shares();
        for (int i = 0; i < shares.size(); i++) {
            Cpus cpu = pinning.measured().only(i);
            List<String> words = words(steps.commands().plan().duration());
            Client client =
                    new Client(words, environment(), shares.get(i), cpu, folder.resolve("client-" + i), signals);
            contender.add(client);
            List<Long> backends = awaitBackends(
                    client, pgbench().reconnects() ? 0 : shares.get(i).clients(), known);
            known.addAll(backends);
            if (!ownServer() || pinning.measured().count() > 1) {
                pin(cpu, backends);
            }
        }
        return contender;
    }

    /** Keeps our own session, such as the sampler's, off the CPUs that are measured. */
    void moveAside(long backend) {
        if (backend != 0) {
            pin(pinning.spare(), List.of(backend));
        }
    }

    /** Looks at the running clients for so long, and tells whether they were seen to write. */
    boolean writes(Duration time) {
        long deadline = System.nanoTime() + time.toNanos();
        try (Backends backends = new Backends(steps.server(), point)) {
            while (System.nanoTime() - deadline < 0) {
                if (backends.writing(application)) {
                    return true;
                }
                steps.interruption().pause(POLL);
            }
        } catch (SQLException serverDied) {
            // The run will record that.
        }
        return false;
    }

    private PgbenchInTurns pgbench() {
        return steps.commands().pgbench(point, pinning.measured().count());
    }

    /** pgbench's first connection, which only prepares, may linger for a moment. So two looks must agree. */
    private List<Long> awaitBackends(Client client, int wanted, Set<Long> known) {
        long deadline = System.nanoTime() + TIME_TO_CONNECT.toNanos();
        Set<Long> seen = Set.of();
        try (Backends backends = new Backends(steps.server(), point)) {
            while (client.alive()) {
                if (client.started()) {
                    Set<Long> now = wanted == 0 ? new HashSet<>() : backends.named(application);
                    now.removeAll(known);
                    if (now.size() == wanted && now.equals(seen)) {
                        return new ArrayList<>(now);
                    }
                    seen = now;
                }
                if (System.nanoTime() - deadline > 0) {
                    throw PairedChecks.cannot(
                            "the server of " + variant.name() + " shows " + seen.size() + " of pgbench's " + wanted
                                    + " connections; each needs a backend of its own, so connect without a pooler");
                }
                steps.interruption().pause(POLL);
            }
        } catch (SQLException e) {
            // If the server has died, the client follows in a moment, and the run records that.
            if (!client.endsWithin(Duration.ofSeconds(5))) {
                throw Failure.unreachable(
                        "cannot find the backends of " + variant.name() + " (" + Failure.reason(e) + ")", e);
            }
        }
        return List.of();
    }

    private void pin(Cpus cpus, Collection<Long> pids) {
        Pinning.pin(cpus, pids).ifPresent(complaint -> {
            throw PairedChecks.cannot("the server of " + variant.name() + " cannot be pinned (" + complaint + ")");
        });
    }
}

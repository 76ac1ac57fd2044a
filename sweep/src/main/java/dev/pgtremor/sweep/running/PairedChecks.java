package dev.pgtremor.sweep.running;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.producers.pgbench.PgbenchInTurns;
import dev.pgtremor.sweep.plan.Paired;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.turns.Pinning;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Says why a plan cannot be paired on this machine, and what to do. */
final class PairedChecks {
    private PairedChecks() {}

    /** Fails on a mistake in the plan. What may be the machine's or a server's fault goes through {@code noting}. */
    static void check(Plan plan, Host host, Consumer<Runnable> noting) {
        Paired paired = requireNonNull(plan.paired());
        int cpus = paired.cpus() == null ? 1 : paired.cpus().count();
        for (Variant variant : plan.variants()) {
            VariantCommands commands = new VariantCommands(plan, variant, List.of());
            plan.points().forEach(point -> checkClients(commands, point, cpus));
        }
        noting.accept(() -> checkServers(plan, host, Pinning.of(paired.cpus())));
    }

    /** Fails if two variants that have one server would disturb each other there, whatever their transactions do. */
    static void checkSharing(Plan plan, Variant first, Variant second) {
        Optional<String> reason = Optional.empty();
        if (!first.hooks().equals(second.hooks())) {
            reason = Optional.of("the hooks of each would hold for both");
        } else if (plan.points().stream().anyMatch(point -> point.backgroundConnections() > 0)) {
            reason = Optional.of("the idle connections of each would burden both");
        } else if (plan.rules().metric() == Metric.CPU || plan.profiling() != null) {
            reason = Optional.of("its CPU time is that of both");
        }
        reason.ifPresent(why -> {
            throw sharing(first, second, "server", why);
        });
    }

    static Failure sharing(Variant first, Variant second, String what, String why) {
        return cannot(first.name() + " and " + second.name() + " have the same " + what + ", and " + why
                + "; give each a " + what + " of its own, as 'install' does, or use 'design: interleaved'");
    }

    static Failure cannot(String why) {
        return Failure.badInput("this study cannot be paired: " + why);
    }

    private static void checkClients(VariantCommands commands, Point point, int cpus) {
        PgbenchInTurns pgbench = commands.pgbench(point, cpus);
        boolean several = pgbench.shares(cpus).size() > 1;
        if (pgbench.reconnects() && (several || commands.variant().server() instanceof Variant.Existing)) {
            throw cannot("with pgbench -C each transaction has a new backend, which cannot be pinned to its client;"
                    + " use one CPU and 'install', or 'design: interleaved'");
        }
        if (several
                && (pgbench.fixesSeed()
                        || commands.scripts(point).stream().anyMatch(text -> text.contains(":client_id")))) {
            throw cannot("each CPU gets a pgbench of its own, and all would have the same client_id and --random-seed;"
                    + " do without those, or use one CPU");
        }
    }

    private static void checkServers(Plan plan, Host host, Pinning pinning) {
        Map<String, Long> postmasters = new HashMap<>();
        Variant baseline = plan.variants().get(0);
        for (Variant variant : plan.variants()) {
            if (variant.server() instanceof Variant.Existing server) {
                UsersServer users = new UsersServer(variant, server, host, Map.of(), new Interruption());
                try (Backends backends = new Backends(users, plan.points().get(0))) {
                    Long postmaster = backends.postmasterIfPinnable(variant.name(), pinning.measured());
                    if (postmaster.equals(postmasters.get(baseline.name()))) {
                        checkSharing(plan, baseline, variant);
                    }
                    postmasters.put(variant.name(), postmaster);
                } catch (SQLException unreachable) {
                    // The check of every plan says so. If a hook starts the server, each block checks it again.
                }
            }
        }
    }
}

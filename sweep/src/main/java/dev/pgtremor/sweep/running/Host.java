package dev.pgtremor.sweep.running;

import dev.pgtremor.core.Failure;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Variant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a sweep needs of the machine and the home that it runs in.
 *
 * @param environment the variables that the user's programs get
 * @param postgres the machine's own installation; asked for only where a plan needs it
 */
public record Host(Map<String, String> environment, Supplier<Installation> postgres) {
    public Host {
        environment = Map.copyOf(environment);
    }

    Installation installation(Variant variant, Variant.Installed server) {
        Path folder = server.folder();
        return folder == null
                ? postgres.get()
                : Installation.in(folder)
                        .orElseThrow(() -> Failure.unreachable("the installation of " + variant.name()
                                + " is missing: neither " + folder
                                + " nor a bin folder in it has initdb, postgres and pgbench"));
    }

    /** Unless a variant names its own, all share one program, or the client would be part of what is compared. */
    List<String> client(Plan plan, Variant variant) {
        if (!variant.client().isEmpty()) {
            return variant.client();
        }
        if (variant.tool().equals(Variant.SYSBENCH)) {
            return List.of(Programs.onPath(variant.tool())
                    .orElseThrow(
                            () -> Failure.unreachable(
                                    "sysbench is not on PATH; install one with the PostgreSQL driver, or name it as the plan's 'client'"))
                    .toString());
        }
        Variant baseline = plan.variants().get(0);
        Optional<Path> onPath = Programs.onPath("pgbench");
        if (baseline.server() instanceof Variant.Existing && onPath.isPresent()) {
            return List.of(onPath.get().toString());
        }
        Installation installation =
                baseline.server() instanceof Variant.Installed server ? installation(baseline, server) : postgres.get();
        List<String> words = new ArrayList<>();
        // A fetched installation brings libraries of its own.
        installation.environment().forEach((name, value) -> words.addAll(List.of("env", name + "=" + value)));
        words.add(installation.program("pgbench").toString());
        return words;
    }
}

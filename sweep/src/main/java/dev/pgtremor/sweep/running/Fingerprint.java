package dev.pgtremor.sweep.running;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Variant;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Tells a study from one whose runs must not be mixed with it. The repeats, the budget, the seed and the grid's values
 * are no part of it, so they can be changed before a sweep is resumed. A rebuilt server is part of it.
 */
final class Fingerprint {
    private Fingerprint() {}

    static String of(Plan plan, Host host) {
        Digest digest = new Digest()
                .add(plan.duration() + " " + plan.warmup() + " " + plan.initOptions() + " "
                        + (plan.rules().metric() == Metric.P99));
        // Only where a plan has them, so that the others' fingerprints stay what they were.
        Stream.of(plan.paired(), plan.profiling())
                .filter(Objects::nonNull)
                .forEach(part -> digest.add(part.toString()));
        for (Variant variant : plan.variants()) {
            digest.add(variant.toString());
            VariantCommands commands = new VariantCommands(plan, variant, List.of());
            plan.points().stream()
                    .flatMap(point -> commands.scripts(point).stream())
                    .distinct()
                    .sorted()
                    .forEach(digest::add);
            if (variant.server() instanceof Variant.Installed server) {
                File program =
                        host.installation(variant, server).program("postgres").toFile();
                digest.add(program + " " + program.length() + " " + program.lastModified());
            } else if (variant.server() instanceof Variant.Existing server) {
                digest.add(new UsersServer(variant, server, host, Map.of(), new Interruption()).toString());
            }
        }
        return digest.hex();
    }
}

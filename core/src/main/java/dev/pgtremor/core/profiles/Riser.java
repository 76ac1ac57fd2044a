package dev.pgtremor.core.profiles;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A function that took more CPU time in an episode than before it. Both figures are in percent of one core. */
public record Riser(String name, double beforePct, double duringPct) {
    public Riser {
        requireNonNull(name, "name is missing");
    }

    /** Such as "hash_bytes rose from 1% to 38% of a core, and memcpy from 2% to 9%". Takes at least one. */
    public static String describe(List<Riser> risers) {
        Riser first = risers.get(0);
        return first.name + " rose " + first.fromTo() + " of a core"
                + risers.stream()
                        .skip(1)
                        .map(riser -> ", and " + riser.name + " " + riser.fromTo())
                        .collect(Collectors.joining());
    }

    private String fromTo() {
        return String.format(Locale.ROOT, "from %.0f%% to %.0f%%", beforePct, duringPct);
    }
}

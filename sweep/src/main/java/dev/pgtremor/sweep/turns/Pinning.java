package dev.pgtremor.sweep.turns;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.plan.Cpus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The CPUs of a paired study, and taskset to put processes there.
 *
 * @param spare those for pgtremor's own helpers; the measured ones where there are no others
 */
public record Pinning(Cpus measured, Cpus spare) {
    private static final String ALLOWED = "Cpus_allowed_list:";

    /** A process that has ended meanwhile is no failure. */
    private static final String PIN = """
            for pid; do taskset -a -p -c "$0" "$pid" >/dev/null || [ ! -e "/proc/$pid" ] || exit; done
            """;

    /** Without CPUs named it takes the last that we may use, since the first gets most interrupts. */
    public static Pinning of(@Nullable Cpus named) {
        Optional<Cpus> ours = allowed(List.of());
        for (String program : List.of("taskset", "setsid")) {
            if (ours.isEmpty() || Programs.onPath(program).isEmpty()) {
                throw Failure.unreachable("a paired study needs Linux, with " + program
                        + " from util-linux; install that, or use 'design: interleaved'");
            }
        }
        Cpus all = ours.orElseThrow();
        Cpus measured = named != null ? named : all.only(all.count() - 1);
        if (!allowed(command(measured, List.of())).equals(Optional.of(measured))) {
            throw Failure.badInput("cpus names " + measured + ", and this process may use " + all
                    + "; it takes the CPUs' numbers as taskset does, and not how many");
        }
        Cpus others = all.without(measured);
        return new Pinning(measured, others.count() == 0 ? measured : others);
    }

    static List<String> command(Cpus cpus, List<String> words) {
        return Stream.concat(Stream.of("taskset", "-c", cpus.toString()), words.stream())
                .toList();
    }

    /** Returns taskset's complaint, if it has one. */
    public static Optional<String> pin(Cpus cpus, Collection<Long> pids) {
        if (pids.isEmpty()) {
            return Optional.empty();
        }
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", PIN, cpus.toString()));
        pids.forEach(pid -> words.add(pid.toString()));
        Programs.Outcome outcome = Programs.run(new ProcessBuilder(words));
        return outcome.exitStatus() == 0
                ? Optional.empty()
                : Optional.of(outcome.output().strip());
    }

    /** What the kernel grants a program behind this wrapper. */
    private static Optional<Cpus> allowed(List<String> wrapper) {
        List<String> words = new ArrayList<>(wrapper);
        words.addAll(List.of("cat", "/proc/self/status"));
        return Programs.run(new ProcessBuilder(words))
                .output()
                .lines()
                .filter(line -> line.startsWith(ALLOWED))
                .findFirst()
                .flatMap(line -> Cpus.parse(line.substring(ALLOWED.length())));
    }
}

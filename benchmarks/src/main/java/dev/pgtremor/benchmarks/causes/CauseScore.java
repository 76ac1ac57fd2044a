package dev.pgtremor.benchmarks.causes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Analyses the archives of a home anew, and holds their findings against the truth that was kept with them. */
final class CauseScore {
    private static final Set<Finding.Kind> EPISODES =
            EnumSet.of(Finding.Kind.SPIKE, Finding.Kind.STALL, Finding.Kind.SHIFT);
    private static final Pattern SECOND_CAUSE = Pattern.compile("; also ([a-z-]+): ");
    private static final String UNKNOWN = "unknown";
    private static final int SHORTEST_LOCK_MS = 300;

    /** A fault with the episodes that it brought about. All that they name counts, a second cause too. */
    private record Outcome(Injected injected, List<Finding> findings) {
        boolean found() {
            return !findings.isEmpty();
        }

        List<String> named() {
            return findings.stream()
                    .flatMap(finding -> Stream.concat(
                            Stream.of(requireNonNullElse(finding.cause(), UNKNOWN)),
                            SECOND_CAUSE.matcher(finding.message()).results().map(match -> match.group(1))))
                    .filter(cause -> !cause.equals(UNKNOWN))
                    .distinct()
                    .toList();
        }

        List<String> wrongCauses() {
            return named().stream()
                    .filter(cause -> injected.faults().stream().noneMatch(fault -> fault.causes.contains(cause)))
                    .toList();
        }

        boolean wrong() {
            return !wrongCauses().isEmpty();
        }

        boolean right() {
            return found()
                    && !wrong()
                    && (!named().isEmpty() || injected.faults().get(0).causes.contains(UNKNOWN));
        }

        boolean unknown() {
            return found() && !right() && !wrong();
        }

        boolean pair() {
            return injected.faults().size() > 1;
        }

        boolean bothNamed() {
            return pair()
                    && injected.faults().stream()
                            .allMatch(fault -> named().stream().anyMatch(fault.causes::contains));
        }

        boolean longLock() {
            return injected.lock() != null && injected.lock().heldMs() >= SHORTEST_LOCK_MS;
        }

        boolean blockerNamed() {
            return longLock()
                    && findings.stream()
                            .anyMatch(finding -> finding.message()
                                    .contains("held by pid "
                                            + requireNonNull(injected.lock()).pid() + " "));
        }

        String label() {
            return injected.faults().stream().map(Fault::label).collect(joining(" and "));
        }
    }

    private final List<Outcome> outcomes = new ArrayList<>();
    private int others;

    private CauseScore() {}

    static Path truthOf(Path home, String run) {
        return home.resolve(run + ".truth.json");
    }

    /** The table goes to standard output, and each fault with its findings to standard error. */
    static void print(Path home) throws IOException, UnreadableException {
        CauseScore score = new CauseScore();
        for (Path archive : new ArchiveStore(home).archives()) {
            Path truth = truthOf(home, ArchiveStore.nameOf(archive));
            if (Files.exists(truth)) {
                score.add(archive, Codec.decode(Files.readAllBytes(truth), Injected.Truth.class));
            }
        }
        if (score.outcomes.isEmpty()) {
            throw Failure.badInput(home + " holds no runs of this benchmark");
        }
        score.printTable();
        score.printTotals();
    }

    private void add(Path archive, Injected.Truth truth) {
        RunFollower follower = new RunFollower(ArchiveReader.startOf(archive), System.err::println);
        ArchiveReader.forEach(archive, event -> {
            if (event.seq() > 0) {
                follower.accept(event);
            }
        });
        List<Finding> spare = new ArrayList<>(follower.finish().findings());
        spare.removeIf(finding -> !EPISODES.contains(finding.kind()));
        System.err.println(archive + ", " + truth.server() + ": " + String.join(" ", truth.command()));
        for (Injected injected : truth.injected()) {
            Outcome outcome = new Outcome(
                    injected,
                    spare.stream().filter(one -> beginsWith(one, injected)).toList());
            spare.removeAll(outcome.findings());
            outcomes.add(outcome);
            System.err.println((outcome.right() ? "right" : outcome.wrong() ? "WRONG" : "open ") + " " + outcome.label()
                    + " at " + Figures.fixed(injected.fromS(), 1) + "-" + Figures.fixed(injected.toS(), 1) + " s: "
                    + outcome.findings().stream().map(Finding::describe).collect(joining(" AND ")));
        }
        spare.forEach(finding -> System.err.println("other " + finding.describe()));
        others += spare.size();
    }

    /** An episode begins with an interval, and a pause is booked in the interval in which it ends. */
    private static boolean beginsWith(Finding finding, Injected injected) {
        double fromS = requireNonNull(finding.fromS());
        return fromS > injected.fromS() - 2.5
                && fromS <= injected.toS()
                && requireNonNull(finding.toS()) > injected.fromS();
    }

    private void printTable() {
        Map<Outcome, List<Outcome>> rows =
                new TreeMap<>(Comparator.comparing(Outcome::pair).thenComparing(Outcome::label));
        outcomes.forEach(
                one -> rows.computeIfAbsent(one, absent -> new ArrayList<>()).add(one));
        System.out.println("| injected | times | found | right | `unknown` | wrong |\n|---|---|---|---|---|---|");
        rows.forEach((first, row) -> System.out.println("| " + first.label() + " | " + row.size() + " | "
                + count(row, Outcome::found) + " | " + count(row, Outcome::right)
                + (first.pair() ? " (both: " + count(row, Outcome::bothNamed) + ")" : "") + " | "
                + count(row, Outcome::unknown) + " | " + count(row, Outcome::wrong)
                + row.stream()
                        .flatMap(one -> one.wrongCauses().stream())
                        .distinct()
                        .map(cause -> " `" + cause + "`")
                        .collect(joining())
                + " |"));
    }

    private void printTotals() {
        long found = count(outcomes, Outcome::found);
        System.out.println(found + " of " + outcomes.size() + " faults were found, and " + others
                + " episodes began without one. Right: " + share(count(outcomes, Outcome::right), found) + "; wrong: "
                + share(count(outcomes, Outcome::wrong), found) + ". The blocker was named for "
                + share(count(outcomes, Outcome::blockerNamed), count(outcomes, Outcome::longLock)) + " locks of "
                + SHORTEST_LOCK_MS + " ms or more.");
    }

    private static String share(long part, long whole) {
        return part + " of " + whole + " (" + Figures.fixed(100.0 * part / Math.max(1, whole), 1) + "%)";
    }

    private static long count(List<Outcome> outcomes, Predicate<Outcome> which) {
        return outcomes.stream().filter(which).count();
    }
}

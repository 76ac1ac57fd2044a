package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.FileStamp;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Follows the finished runs of a home as they come, change and go. It keeps none of their results. For one thread. */
public final class HomeWatch {
    private record Seen(String stamp, List<String> runs) {}

    private final ArchiveStore store;
    private final FinishedArchives finished;
    private final Map<Path, Seen> seen = new HashMap<>();

    /** Archives that may change although their folder does not: those being written, copied in, or damaged. */
    private Set<Path> unsettled = Set.of();

    private Optional<String> folderStamp = Optional.empty();

    public HomeWatch(ArchiveStore store) {
        this.store = store;
        finished = new FinishedArchives(store);
    }

    /**
     * Tells of each run that is new or has changed since the last call, the last file name first, and then of those that
     * are gone. A finished archive that is edited in place is noticed when its folder next changes.
     */
    public void poll(Consumer<RunReport> changed, Consumer<String> gone) {
        Optional<String> stamp = settledStamp(store.folder());
        boolean sameFiles = stamp.isPresent() && stamp.equals(folderStamp);
        List<Path> files = new ArrayList<>(sameFiles ? unsettled : store.archives());
        files.sort(Comparator.reverseOrder());
        Set<String> lost = new TreeSet<>();
        if (!sameFiles) {
            Set<Path> present = new HashSet<>(files);
            List.copyOf(seen.keySet()).stream()
                    .filter(file -> !present.contains(file))
                    .forEach(file ->
                            lost.addAll(requireNonNull(seen.remove(file)).runs()));
        }
        Set<Path> again = new HashSet<>();
        for (Path file : files) {
            if (!look(file, changed, lost)) {
                again.add(file);
            }
        }
        unsettled = again;
        folderStamp = stamp;
        if (!lost.isEmpty()) {
            // A run whose archive was only renamed or packed is still there.
            seen.values().forEach(archive -> archive.runs().forEach(lost::remove));
            lost.forEach(gone);
        }
    }

    /** Returns false if the file is worth another look soon. */
    private boolean look(Path file, Consumer<RunReport> changed, Set<String> lost) {
        Optional<String> stamp = settledStamp(file);
        Seen before = seen.get(file);
        if (stamp.isPresent() && before != null && before.stamp().equals(stamp.get())) {
            return !before.runs().isEmpty();
        }
        if (store.beingWritten(file)) {
            return false;
        }
        List<RunReport> reports =
                finished.of(file).map(entry -> entry.analysis().get().reports()).orElse(List.of());
        reports.forEach(changed);
        lost.addAll(before == null ? List.of() : before.runs());
        seen.put(
                file,
                new Seen(
                        stamp.orElse(""),
                        reports.stream().map(report -> report.result().id()).toList()));
        return stamp.isPresent() && !reports.isEmpty();
    }

    private static Optional<String> settledStamp(Path file) {
        Instant now = Instant.now();
        return FileStamp.of(file).filter(stamp -> stamp.settledAt(now)).map(FileStamp::text);
    }
}

package dev.pgtremor.core.experiments;

import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Remembers which conclusions have been told, and turns new ones into the snapshots that must follow. */
public final class Bulletin {
    private final Map<String, Conclusion> told = new TreeMap<>();
    private long version;

    public Bulletin() {}

    /** Starts from conclusions that were told before. */
    public Bulletin(Collection<Conclusion> earlier) {
        earlier.forEach(conclusion -> told.put(conclusion.id(), conclusion));
    }

    /**
     * Returns what is new, changed or withdrawn.
     *
     * @param timeMs the time for conclusions that are drawn for the first time
     * @param leastVersion keeps versions growing even if this memory is lost, when it is a time
     */
    public List<Conclusion> update(List<Conclusion> current, long timeMs, long leastVersion) {
        version = Math.max(version + 1, leastVersion);
        Map<String, Conclusion> wanted = new TreeMap<>();
        told.forEach((id, earlier) -> wanted.put(id, earlier.withdrawn()));
        current.forEach(conclusion -> wanted.put(conclusion.id(), conclusion));
        List<Conclusion> changed = new ArrayList<>();
        wanted.forEach((id, drawn) -> {
            Conclusion earlier = told.get(id);
            Conclusion now = withSlots(drawn, earlier);
            if (earlier == null
                    || !now.stamped(earlier.version(), earlier.timeMs()).equals(earlier)) {
                changed.add(now.stamped(version, earlier == null ? timeMs : earlier.timeMs()));
            }
        });
        changed.forEach(conclusion -> told.put(conclusion.id(), conclusion));
        return changed;
    }

    /**
     * The open findings once more, under the version of the latest update.
     *
     * @deprecated the fluctuation job does this in its own state
     */
    @Deprecated
    public List<Conclusion> retell() {
        List<Conclusion> open = told.values().stream()
                .filter(conclusion -> conclusion instanceof Finding finding
                        && finding.state() == Finding.State.OPEN
                        && finding.version() < version)
                .map(finding -> finding.stamped(version, finding.timeMs()))
                .toList();
        open.forEach(finding -> told.put(finding.id(), finding));
        return open;
    }

    /** The latest version of everything that it remembers. */
    public List<Conclusion> all() {
        return List.copyOf(told.values());
    }

    /**
     * Forgets withdrawn findings about runs that are no longer kept, which cannot come back.
     *
     * @deprecated the fluctuation job does this in its own state
     */
    @Deprecated
    public void forgetAllBut(Predicate<String> keptRun) {
        told.values()
                .removeIf(conclusion -> conclusion instanceof Finding finding
                        && finding.state() == Finding.State.CLOSED
                        && finding.run() != null
                        && !keptRun.test(finding.run()));
    }

    private static Conclusion withSlots(Conclusion drawn, @Nullable Conclusion earlier) {
        if (drawn instanceof VerdictSnapshot verdict && earlier instanceof VerdictSnapshot before) {
            return verdict.withSlotsOf(before);
        }
        if (drawn instanceof HistorySnapshot history && earlier instanceof HistorySnapshot before) {
            return history.withSlotsOf(before);
        }
        return drawn;
    }
}

package dev.pgtremor.core.recurrence;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Like episodes that keep coming. It keeps the latest of them, and only counts those before. */
final class Pattern {
    /** Enough for a steady median of their sizes and distances. */
    private static final int KEPT_PARTS = 64;
    /** An episode stands alone if it is this many times the typical one... */
    static final double FAR_WORSE = 4;
    /** ...and this many times the worst so far, or a pattern whose sizes vary widely would shed its whole tail. */
    private static final double NEW_WORST = 2;

    /**
     * What does not change.
     *
     * @param cause the one that its parts have, where theirs is known
     * @param shortfallS the run's shortfall before its first part
     */
    record Key(String name, boolean falls, @Nullable String cause, double fromS, double shortfallS) {}

    /** The sums of the parts that are no longer kept. */
    record Earlier(long count, double lostS, double worstSize) {}

    record State(
            Key key,
            List<Part> parts,
            Earlier earlier,
            List<Finding.Kind> kinds,
            @Nullable Double finalShortfallS) {}

    final Key key;
    private final List<Part> parts = new ArrayList<>();
    private final Set<Finding.Kind> kinds = EnumSet.noneOf(Finding.Kind.class);
    private Earlier earlier = new Earlier(0, 0, 0);
    /** The run's shortfall when the pattern ended; null while it goes on. */
    private @Nullable Double finalShortfallS;

    Pattern(Key key) {
        this.key = key;
    }

    Pattern(State state) {
        this(state.key());
        parts.addAll(state.parts());
        kinds.addAll(state.kinds());
        earlier = state.earlier();
        finalShortfallS = state.finalShortfallS();
    }

    boolean open() {
        return finalShortfallS == null;
    }

    boolean takes(Part part) {
        return open() && part.fall() == key.falls() && part.fits(key.cause()) && (part.fall() || !farWorse(part));
    }

    private boolean farWorse(Part part) {
        return part.size() > NEW_WORST * earlier.worstSize()
                && parts.stream().allMatch(other -> part.size() > NEW_WORST * other.size())
                && part.size() > FAR_WORSE * typicalSize(parts);
    }

    static double typicalSize(Collection<Part> some) {
        return Sample.median(some, Part::size);
    }

    void add(Part part) {
        parts.removeIf(other -> other.id().equals(part.id()));
        parts.add(part);
        parts.sort(Comparator.comparingDouble(Part::fromS));
        if (!part.open() || part.fall()) {
            kinds.add(part.kind());
        }
        if (parts.size() > KEPT_PARTS) {
            Part oldest = parts.remove(0);
            earlier = new Earlier(
                    earlier.count() + 1,
                    earlier.lostS() + oldest.lostS(),
                    Math.max(earlier.worstSize(), oldest.size()));
        }
    }

    /** Takes a part out, so that its next version can be judged anew. The last one stays, for the pattern has been told. */
    boolean remove(String id) {
        return parts.size() > 1 && parts.removeIf(part -> part.id().equals(id));
    }

    /** Ends the pattern if nothing has come for long, and returns whether it did. */
    boolean endIfOver(double nowS, double shortfallS) {
        Part latest = parts.get(parts.size() - 1);
        double quietS = nowS - latest.toS();
        if (!open() || latest.open() || !Recurrence.over(quietS, 0) || !Recurrence.over(quietS, periodS())) {
            return false;
        }
        finalShortfallS = shortfallS;
        return true;
    }

    /** A fall costs throughput long after it was declared, so falls go by the run's shortfall, and not by their own losses. */
    Recurrence describe(boolean open, double elapsedS, double shortfallS) {
        double lostS = key.falls()
                ? (finalShortfallS == null ? shortfallS : finalShortfallS) - key.shortfallS()
                : earlier.lostS() + parts.stream().mapToDouble(Part::lostS).sum();
        return new Recurrence(
                key.name(),
                open && open(),
                key.fromS(),
                parts.stream().mapToDouble(Part::toS).max().orElseThrow(),
                what(),
                earlier.count() + parts.size(),
                periodS(),
                Recurrence.lostPct(lostS, elapsedS),
                commonCause(),
                List.copyOf(kinds));
    }

    private double periodS() {
        return Recurrence.periodOf(parts.stream().mapToDouble(Part::fromS).toArray());
    }

    private String what() {
        double size = typicalSize(parts);
        if (key.falls()) {
            String noun = most(part -> part.kind() == Finding.Kind.SAG) ? "sags" : "falls";
            // Under a rate limit it is latency that changes its level.
            return size < 0.1 ? "slow stretches" : noun + " of about " + Figures.fixed(100 * size, 0) + "%";
        }
        String length = size < 1
                ? Math.round(size * 100) * 10 + " ms"
                : Figures.fixed(size, 1).replace(".0", "") + " s";
        if (most(part -> part.kind() == Finding.Kind.STALL)) {
            return "stalls of about " + length;
        }
        if (most(part -> part.paused() || part.kind() == Finding.Kind.STALL)) {
            return "pauses of about " + length;
        }
        return "spikes of about " + Figures.rounded(Sample.median(parts, part -> part.toS() - part.fromS())) + " s";
    }

    /** Null for a run without samples. */
    private @Nullable String commonCause() {
        if (most(part -> part.knownCause() != null)) {
            return key.cause();
        }
        return parts.stream().anyMatch(part -> part.cause() != null) ? "unknown" : null;
    }

    private boolean most(Predicate<Part> which) {
        int count = 0;
        for (Part part : parts) {
            count += which.test(part) ? 1 : 0;
        }
        return 2 * count >= parts.size();
    }

    State state() {
        return new State(key, List.copyOf(parts), earlier, List.copyOf(kinds), finalShortfallS);
    }
}

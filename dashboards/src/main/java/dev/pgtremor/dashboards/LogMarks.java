package dev.pgtremor.dashboards;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.ServerLog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** The entries of a run's server log that the front end marks. Where a kind has too many, they are thinned over the whole run. */
final class LogMarks {
    private static final int MOST_OF_A_KIND = 256;
    private static final int LONGEST_LINE = 400;

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Mark(double atS, String kind, String line) {}

    /** {@code entries} counts also those that have no mark. */
    record Shown(long entries, List<Mark> marks) {
        static final Shown NONE = new Shown(0, List.of());
    }

    private record Entry(long timeMs, String line) {}

    /** Keeps one in every {@code stride} entries. */
    private static final class Thinned {
        private List<Entry> kept = new ArrayList<>();
        private long seen;
        private long stride = 1;

        void add(Entry entry) {
            if (seen++ % stride == 0) {
                kept.add(entry);
            }
            if (kept.size() > MOST_OF_A_KIND) {
                kept = new ArrayList<>(everyNth(kept, 2));
                stride *= 2;
            }
        }
    }

    private final Map<ServerLog.Kind, Thinned> byKind = new EnumMap<>(ServerLog.Kind.class);

    void add(long timeMs, ServerLog entry) {
        String line = entry.line();
        byKind.computeIfAbsent(entry.kind(), kind -> new Thinned())
                .add(new Entry(timeMs, line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "…" : line));
    }

    /** At most {@code most} of each kind, in the order of their times. */
    Shown shown(int most, DoubleUnaryOperator elapsedS) {
        List<Mark> marks = new ArrayList<>();
        byKind.forEach((kind, entries) -> everyNth(entries.kept, (entries.kept.size() + most - 1) / most)
                .forEach(entry -> marks.add(new Mark(
                        Figures.thousandths(elapsedS.applyAsDouble((double) entry.timeMs())),
                        kind.label(),
                        entry.line()))));
        marks.sort(Comparator.comparingDouble(Mark::atS));
        return new Shown(
                byKind.values().stream().mapToLong(entries -> entries.seen).sum(), marks);
    }

    private static List<Entry> everyNth(List<Entry> entries, int n) {
        return IntStream.iterate(0, i -> i < entries.size(), i -> i + n)
                .mapToObj(entries::get)
                .toList();
    }
}

package dev.pgtremor.sinks.influx;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.HistorySnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The points of a variant's history. They are overwritten where they stand, like those of {@link AcrossRunsSchema}.
 * A history has thousands, so a slot is no tag but the milliseconds that a point stands after the first.
 */
final class HistorySchema {
    /** A history has at most one note of each kind. */
    private static final int NOTE_SLOTS = 3;

    private static final Set<String> ALWAYS_NAMED = Set.of("clients", History.Track.PAIRED_WITH);

    private HistorySchema() {}

    static List<String> points(HistorySnapshot snapshot) {
        History history = snapshot.history();
        Set<String> varying = Parameters.varying(
                history.tracks().stream().map(History.Track::parameters).toList());
        List<UnaryOperator<LineProtocol>> marks = new ArrayList<>();
        for (History.Track track : history.tracks()) {
            String point =
                    "[" + track.parameters().only(name -> ALWAYS_NAMED.contains(name) || varying.contains(name)) + "]";
            for (History.Mark mark : track.marks()) {
                History.Revision revision = history.revisions().get(mark.revision());
                marks.add(line -> line.text("experiment_name", snapshot.experiment())
                        .text("point", point)
                        .text("metric", track.metric().label())
                        .text("paired_with", track.parameters().get(History.Track.PAIRED_WITH))
                        .text("revision", revision.name())
                        .whole("number", mark.revision() + 1L)
                        .whole("start_ms", revision.startMs())
                        .whole("runs", (long) mark.runs())
                        .whole("failed", (long) revision.failed())
                        .number("result", mark.value())
                        .number("level", mark.level()));
            }
        }
        List<UnaryOperator<LineProtocol>> changes = history.changes().stream()
                .<UnaryOperator<LineProtocol>>map(change ->
                        line -> line.text("kind", change.kind().label())
                                .text("shape", change.shape().label())
                                .text("revision", change.revision())
                                .text("message", change.message())
                                .number("change_pct", requireNonNullElse(change.changePct(), 0.0))
                                .flag("undone", change.undone()))
                .toList();
        List<UnaryOperator<LineProtocol>> notes = history.notes().stream()
                .<UnaryOperator<LineProtocol>>map(
                        note -> line -> line.text("kind", note.kind()).text("message", note.message()))
                .toList();
        return Stream.of(
                        slots("history", snapshot, snapshot.markSlots(), marks),
                        slots("changes", snapshot, snapshot.changeSlots(), changes),
                        slots("history_notes", snapshot, NOTE_SLOTS, notes))
                .flatMap(lines -> lines)
                .toList();
    }

    private static Stream<String> slots(
            String measurement, HistorySnapshot snapshot, int slots, List<UnaryOperator<LineProtocol>> fields) {
        return IntStream.range(0, slots).boxed().flatMap(slot -> {
            LineProtocol line = new LineProtocol(measurement)
                    .tag("experiment", snapshot.experiment())
                    .tag("id", snapshot.id())
                    .tag("variant", snapshot.history().variant())
                    .flag("current", snapshot.current() && slot < fields.size());
            return (slot < fields.size() ? fields.get(slot).apply(line) : line).at(snapshot.timeMs() + slot).stream();
        });
    }
}

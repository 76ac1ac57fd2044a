package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.RunVisitor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One archived run, with what only its events tell.
 *
 * @param command empty for a pipe or a log
 * @param progress of all its clients together
 */
public record RunDetails(
        RunReport report, Path archive, List<String> command, List<Interval> progress, List<Warning> warnings) {
    /** Reads the first run of an archive, with a reader that has read nothing yet. */
    public static RunDetails read(PastRuns reader, Path archive) {
        List<Event> starts = new ArrayList<>();
        Map<String, List<Interval>> bySource = new HashMap<>();
        reader.showing(RunVisitor.ofEach(event -> {
                    if (event.data() instanceof RunStart) {
                        starts.add(event);
                    } else if (event.data() instanceof Interval interval && starts.size() == 1) {
                        bySource.computeIfAbsent(event.source(), absent -> new ArrayList<>())
                                .add(interval);
                    }
                }))
                .addEventsOf(archive)
                .requireAll();
        // Until other clients join a run, its own are all that there are.
        List<Interval> combined = bySource.getOrDefault(Event.COMBINED, List.of());
        List<Interval> alone = bySource.getOrDefault(Event.CLIENT, List.of()).stream()
                .filter(own -> combined.isEmpty()
                        || own.fromS() + own.spanS() / 2 < combined.get(0).fromS())
                .toList();
        return new RunDetails(
                reader.reports().get(0),
                archive,
                ((RunStart) starts.get(0).data()).command(),
                Stream.concat(alone.stream(), combined.stream()).toList(),
                reader.warnings());
    }
}

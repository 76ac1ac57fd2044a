package dev.pgtremor.producers.inputs;

import static java.util.stream.Collectors.toSet;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the archives that may hold further runs of some runs' series, from their first lines alone. */
final class SeriesArchives {
    private SeriesArchives() {}

    /**
     * A run that is not in this home has none, whatever its labels say.
     *
     * @param known the ids of runs that need not be read again
     */
    static List<Path> of(List<RunResult> runs, Set<String> known, ArchiveStore store) {
        Map<Path, Event> starts = new LinkedHashMap<>();
        for (Path file : store.archives()) {
            try {
                starts.put(file, ArchiveReader.startOf(file));
            } catch (Failure damaged) {
                // The user did not name it, and the noise can do without it.
            }
        }
        Set<String> inTheHome = starts.values().stream().map(Event::run).collect(toSet());
        List<RunResult> own =
                runs.stream().filter(run -> inTheHome.contains(run.id())).toList();
        starts.values()
                .removeIf(start -> known.contains(start.run()) || own.stream().noneMatch(run -> mayRepeat(start, run)));
        return List.copyOf(starts.keySet());
    }

    private static boolean mayRepeat(Event first, RunResult run) {
        if (!(first.data() instanceof RunStart start)
                || !first.experiment().equals(run.experiment())
                || !first.variant().equals(run.variant())) {
            return false;
        }
        // Clients that join a run add to its clients and threads.
        Parameters asked = start.labels()
                .params()
                .over(start.parameters())
                .only(name -> !Set.of("clients", "threads").contains(name));
        return asked.over(run.parameters()).equals(run.parameters());
    }
}

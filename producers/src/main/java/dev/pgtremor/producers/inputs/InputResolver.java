package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds what a word on the command line stands for. */
public final class InputResolver {
    private final ArchiveStore store;

    public InputResolver(ArchiveStore store) {
        this.store = store;
    }

    /** Tries, in this order: "-", a file, a folder, "last", a run's id, an experiment, and "EXPERIMENT/VARIANT". */
    public List<Input> resolve(String word) {
        if (word.equals("-")) {
            return List.of(new Input(null, true));
        }
        Path path = Path.of(word);
        if (!word.isEmpty() && Files.isDirectory(path)) {
            return inFolder(path);
        }
        if (!word.isEmpty() && Files.exists(path)) {
            return List.of(new Input(path, true));
        }
        List<Path> archives = archived(word);
        if (archives.isEmpty()) {
            throw Failure.badInput(
                    Figures.printable(word) + " is no file or folder, and no run, experiment or variant in "
                            + store.folder() + "; 'pgtremor runs' lists those");
        }
        return archives.stream().map(file -> new Input(file, true)).toList();
    }

    /** The start of the one archived run that an id, or "last", names. */
    public Event startOfRun(String word) {
        return archived(word).stream()
                .map(ArchiveReader::startOf)
                .filter(start -> word.equals("last") || word.equals(start.run()))
                .findFirst()
                .orElseThrow(() -> Failure.badInput("there is no run " + Figures.printable(word) + " in "
                        + store.folder() + "; 'pgtremor runs' lists them"));
    }

    List<Path> ofExperiment(String name) {
        return byStart().stream()
                .filter(run -> run.start().experiment().equals(name))
                .map(Started::file)
                .toList();
    }

    private record Started(Path file, Event start) {}

    private List<Path> archived(String word) {
        List<Path> byName = store.archives().stream()
                .filter(file -> ArchiveStore.nameOf(file).equals(word))
                .toList();
        if (!byName.isEmpty()) {
            return byName;
        }
        List<Started> runs = byStart();
        if (word.equals("last") && !runs.isEmpty()) {
            return List.of(runs.get(runs.size() - 1).file());
        }
        return runs.stream()
                .filter(run -> List.of(
                                run.start().run(),
                                run.start().experiment(),
                                run.start().experiment() + "/" + run.start().variant())
                        .contains(word))
                .map(Started::file)
                .toList();
    }

    private List<Started> byStart() {
        List<Started> runs = new ArrayList<>();
        for (Path file : store.archives()) {
            try {
                runs.add(new Started(file, ArchiveReader.startOf(file)));
            } catch (Failure damaged) {
                // It cannot be the one that is meant. 'runs' reports it.
            }
        }
        runs.sort(Comparator.comparingLong(run -> run.start().timeMs()));
        return runs;
    }

    private static List<Input> inFolder(Path folder) {
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            List<Input> inputs = files.filter(
                            file -> Files.isRegularFile(file) && !("/" + folder.relativize(file)).contains("/."))
                    .sorted()
                    .map(file -> new Input(file, false))
                    .toList();
            if (inputs.isEmpty()) {
                throw Failure.badInput("the folder " + folder + " holds no files");
            }
            return inputs;
        } catch (IOException | UncheckedIOException e) {
            throw Failure.badInput("cannot read the folder " + folder + " (" + Failure.reason(e) + ")", e);
        }
    }
}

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what a word on the command line stands for. */
public final class InputResolver {
    private static final Pattern TIME_IN_ID = Pattern.compile("\\d{8}-\\d{6}");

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
        return byStart(new HashMap<>()).stream()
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
        Map<Path, Failure> unreadable = new TreeMap<>();
        List<Started> runs = byStart(unreadable);
        if (word.equals("last")) {
            Optional<Started> newest = runs.stream().reduce((earlier, later) -> later);
            requireNoneSince(newest.map(run -> run.start().timeMs()).orElse(0L), unreadable);
            return newest.map(Started::file).stream().toList();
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

    /** "last" must not fall back on the run before an unreadable one: a command would show, exclude or delete the wrong run. */
    private static void requireNoneSince(long timeMs, Map<Path, Failure> unreadable) {
        unreadable.forEach((file, failure) -> {
            // A live run's id begins with the second of its start. Of other archives only the file's own time is known.
            Matcher id = TIME_IN_ID.matcher(ArchiveStore.nameOf(file));
            boolean newer = id.lookingAt()
                    ? id.group().compareTo(ArchiveStore.newRunId(timeMs).substring(0, id.end())) >= 0
                    : file.toFile().lastModified() >= timeMs;
            if (newer) {
                throw Failure.badInput(
                        "the last run cannot be read: "
                                + (file.toFile().length() == 0 ? file + " is empty" : failure.getMessage())
                                + "; name another run by its id, or remove that file once its run is over",
                        failure);
            }
        });
    }

    /** The readable archives, oldest first. The others are put into {@code unreadable}. */
    private List<Started> byStart(Map<Path, Failure> unreadable) {
        List<Started> runs = new ArrayList<>();
        for (Path file : store.archives()) {
            try {
                runs.add(new Started(file, ArchiveReader.startOf(file)));
            } catch (Failure damaged) {
                unreadable.put(file, damaged);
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

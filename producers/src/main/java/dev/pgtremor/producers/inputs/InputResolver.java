package dev.pgtremor.producers.inputs;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ResultCache;
import dev.pgtremor.producers.archive.RunHead;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a word on the command line stands for. It looks at the home once, so it serves one command. */
public final class InputResolver {
    private static final Pattern TIME_IN_ID = Pattern.compile("\\d{8}-\\d{6}");

    /** More candidates than these would not help anyone choose. */
    private static final int MOST_CANDIDATES = 10;

    /** A shorter word, such as the name of a missing folder "a" or "16", would often end some id by chance. */
    private static final int SHORTEST_END_AS_INPUT = 4;

    private final ArchiveStore store;
    private final Map<Path, Failure> unreadable = new ConcurrentSkipListMap<>();
    private @Nullable Map<String, Path> byName;
    private @Nullable List<Started> byStart;

    public InputResolver(ArchiveStore store) {
        this.store = store;
    }

    /** Tries, in this order: "-", a file, a folder, "last", a run's id, an experiment, "EXPERIMENT/VARIANT", and the end of an id. */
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

    /** The start of the one archived run that an id, the end of an id, or "last" names. */
    public Event startOfRun(String word) {
        return ArchiveReader.startOf(archiveOfRun(word));
    }

    /** The archive of that run. */
    public Path archiveOfRun(String word) {
        Path named = byName().get(word);
        if (named != null
                && (word.equals("last") || ArchiveReader.startOf(named).run().equals(word))) {
            return named;
        }
        List<Path> files =
                word.equals("last") ? last() : matching(run -> run.id().equals(word));
        if (files.isEmpty() && !ofExperiment(word).isEmpty()) {
            // It may also be the end of an id, but whoever deletes "a" hardly means the one run that ends in it.
            throw Failure.badInput(
                    Figures.printable(word) + " is an experiment, and no run; 'pgtremor runs --experiment "
                            + Figures.printable(word) + "' lists its runs");
        }
        return (files.isEmpty() ? endingIn(word) : files)
                .stream()
                        .findFirst()
                        .orElseThrow(() -> Failure.badInput("there is no run " + Figures.printable(word) + " in "
                                + store.folder() + "; 'pgtremor runs' lists them"));
    }

    List<Path> ofExperiment(String name) {
        return matching(run -> run.experiment().equals(name));
    }

    /** An archive, and its first run. */
    private record Started(Path file, String id, String experiment, String variant, long timeMs) {}

    private List<Path> archived(String word) {
        Path named = byName().get(word);
        if (named != null) {
            return List.of(named);
        }
        if (word.equals("last")) {
            return last();
        }
        List<Path> files = matching(run -> run.id().equals(word)
                || run.experiment().equals(word)
                || word.equals(run.experiment() + "/" + run.variant()));
        return files.isEmpty() && word.length() >= SHORTEST_END_AS_INPUT ? endingIn(word) : files;
    }

    private List<Path> last() {
        Optional<Started> newest = byStart().stream().reduce((earlier, later) -> later);
        requireNoneSince(newest.map(Started::timeMs).orElse(0L), unreadable);
        return newest.map(Started::file).stream().toList();
    }

    /** Fails if several ids end so. An archive that cannot be read counts by its name, since it may be the one that is meant. */
    private List<Path> endingIn(String end) {
        if (end.isEmpty()) {
            return List.of();
        }
        Map<String, Path> files = new LinkedHashMap<>();
        List<String> candidates = new ArrayList<>();
        for (Started run : byStart()) {
            if (run.id().endsWith(end) && files.putIfAbsent(run.id(), run.file()) == null) {
                candidates.add(run.id() + "  " + run.experiment() + "/" + run.variant());
            }
        }
        for (Path file : unreadable.keySet()) {
            String name = ArchiveStore.nameOf(file);
            if (name.endsWith(end) && files.putIfAbsent(name, file) == null) {
                candidates.add(name + "  (cannot be read)");
            }
        }
        if (candidates.size() > 1) {
            throw Failure.badInput("the ids of " + Figures.count(candidates.size(), "run") + " end in "
                    + Figures.printable(end) + "; give more of the one that you mean:"
                    + candidates.stream()
                            .limit(MOST_CANDIDATES)
                            .map(candidate -> "\n  " + Figures.printable(candidate))
                            .collect(joining())
                    + (candidates.size() > MOST_CANDIDATES
                            ? "\n  and " + Figures.rounded(candidates.size() - MOST_CANDIDATES) + " more"
                            : ""));
        }
        return List.copyOf(files.values());
    }

    private List<Path> matching(Predicate<Started> wanted) {
        return byStart().stream().filter(wanted).map(Started::file).toList();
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

    private Map<String, Path> byName() {
        if (byName == null) {
            Map<String, Path> files = new LinkedHashMap<>();
            store.archives().forEach(file -> files.put(ArchiveStore.nameOf(file), file));
            byName = files;
        }
        return byName;
    }

    /** The readable archives, oldest first. The others are put into {@code unreadable}. */
    private List<Started> byStart() {
        if (byStart == null) {
            byStart = List.copyOf(byName().values()).parallelStream()
                    .flatMap(file -> started(file).stream())
                    .sorted(Comparator.comparingLong(Started::timeMs))
                    .toList();
        }
        return byStart;
    }

    private Optional<Started> started(Path file) {
        Optional<ResultCache.Entry> cached = store.results().find(file);
        if (cached.isPresent()) {
            RunHead run = cached.get().heads().get().get(0);
            return Optional.of(new Started(file, run.id(), run.experiment(), run.variant(), run.startMs()));
        }
        try {
            Event start = ArchiveReader.startOf(file);
            return Optional.of(new Started(file, start.run(), start.experiment(), start.variant(), start.timeMs()));
        } catch (Failure damaged) {
            unreadable.put(file, damaged);
            return Optional.empty();
        }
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

package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.formats.LoggedRun;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sorts inputs into groups of files that hold one run between them, and reads each group by its format. For instance,
 * pgbench -l writes a log for each thread, and its console output may be in the same folder.
 */
final class FileGroups {
    /** Files that are read together. The first input stands for them all. */
    private static final class Group {
        final Input first;
        final List<SavedFile> files = new ArrayList<>();
        List<InputFormat> formats;

        /** For a log that accompanies console output: its runs that no output has claimed, once it has been read. */
        @Nullable
        List<LoggedRun> unclaimed;

        /** For console output: the log of each of its runs that has one, by the run's place in the file. */
        final Map<Integer, LoggedRun> logs = new HashMap<>();

        Group(Input first, List<InputFormat> formats) {
            this.first = first;
            this.formats = formats;
        }

        boolean isLog() {
            return !formats.isEmpty() && formats.get(0).accompaniesOutput();
        }

        Optional<Path> folder() {
            return files.get(0).path().map(Path::getParent);
        }
    }

    /** A run, with its group and its place there. */
    private record Found(Group group, int place, LoggedRun run) {
        LogPairing.Candidate candidate() {
            return LogPairing.Candidate.of(
                    String.valueOf(requireNonNull(group.first.file()).getFileName()), run);
        }
    }

    private final List<InputFormat> formats;
    private final TableOptions tables;
    private final Consumer<Warning> warnings;
    private final List<Group> inOrder = new ArrayList<>();
    private final Map<Input, Group> byFirst = new HashMap<>();
    private final Map<Optional<Path>, List<Group>> byFolder;
    private final Set<Optional<Path>> pairedFolders = new HashSet<>();

    /** The inputs in {@code known} keep their place in the order, but are not looked at. */
    FileGroups(
            List<Input> inputs,
            Set<Input> known,
            List<InputFormat> formats,
            TableOptions tables,
            InputStream standardInput,
            Consumer<Warning> warnings) {
        this.formats = new ArrayList<>(formats);
        this.tables = tables;
        this.warnings = warnings;
        Map<List<Object>, Group> byRun = new HashMap<>();
        for (Input input : inputs) {
            SavedFile file = input.saved(standardInput);
            Group alone = new Group(input, List.of());
            Group group = alone;
            try {
                // A pipe waits for its turn, since its writer may be busy with an earlier one.
                if (!known.contains(input) && file.path().isPresent()) {
                    alone.formats = formatsOf(file);
                    InputFormat format = alone.formats.get(0);
                    group = format.runKey(file.path().get())
                            .map(key -> byRun.computeIfAbsent(List.of(format, key), absent -> alone))
                            .orElse(alone);
                }
            } catch (IOException | RuntimeException unreadable) {
                // It is tried again in its turn, and the failure is reported then.
            }
            group.files.add(file);
            if (group.files.size() == 1) {
                inOrder.add(group);
                byFirst.put(input, group);
            }
        }
        byFolder = inOrder.stream()
                .filter(group -> !known.contains(group.first))
                .collect(Collectors.groupingBy(Group::folder));
        // A log must wait for the output that may claim it.
        inOrder.sort(Comparator.comparing(
                group -> group.isLog() && !beside(group).stream().allMatch(Group::isLog)));
    }

    /** The first input of each group, in the order in which to read them. */
    List<Input> inputs() {
        return inOrder.stream().map(group -> group.first).toList();
    }

    /** Reads the group that begins with this input, and returns whether it held anything. */
    boolean read(Input input, ImportListener listener) {
        Group group = requireNonNull(byFirst.get(input));
        try (Intake intake = new Intake(input, tables, listener) {
            private int place;

            @Override
            public void run(LoggedRun run) throws IOException {
                LoggedRun log = group.logs.remove(place++);
                super.run(log == null ? run : log.joinedWith(run));
            }
        }) {
            if (!group.isLog()) {
                if (group.folder().isPresent() && pairedFolders.add(group.folder())) {
                    pair(beside(group), listener);
                }
                return read(group, intake);
            }
            for (LoggedRun run : unclaimed(group, listener)) {
                intake.run(run);
            }
            group.unclaimed = new ArrayList<>();
            return true;
        } catch (IOException | UncheckedIOException e) {
            throw input.cannotRead(e);
        }
    }

    private boolean read(Group group, ImportTarget target) throws IOException {
        try {
            for (InputFormat format : group.formats.isEmpty() ? formatsOf(group.files.get(0)) : group.formats) {
                if (format.read(group.files, target)) {
                    return true;
                }
            }
            return false;
        } finally {
            IOUtils.close(group.files.toArray(Closeable[]::new));
        }
    }

    private List<InputFormat> formatsOf(SavedFile file) throws IOException {
        String head = file.head();
        List<InputFormat> found = new ArrayList<>();
        for (InputFormat format : List.copyOf(formats)) {
            try {
                if (format.recognises(head)) {
                    found.add(format);
                }
            } catch (RuntimeException e) {
                formats.remove(format);
                warnings.accept(new Warning(
                        file.name(),
                        null,
                        format.getClass().getSimpleName() + " failed, and is switched off: " + Failure.reason(e)));
            }
        }
        return found;
    }

    /** Hands each log of a folder to the console output of the same run. */
    private void pair(List<Group> folder, ImportListener listener) {
        List<Found> logs = new ArrayList<>();
        List<Found> outputs = new ArrayList<>();
        for (Group group : folder.stream()
                .sorted(Comparator.comparing(each -> !each.isLog()))
                .toList()) {
            try {
                if (group.isLog()) {
                    unclaimed(group, listener).forEach(run -> logs.add(new Found(group, 0, run)));
                } else if (!logs.isEmpty()
                        && !group.formats.isEmpty()
                        && group.formats.get(0) instanceof ToolOutputFormat) {
                    List<LoggedRun> runs = ToolOutputFormat.glanceAt(group.files.get(0));
                    IntStream.range(0, runs.size())
                            .forEach(place -> outputs.add(new Found(group, place, runs.get(place))));
                }
            } catch (IOException | RuntimeException unreadable) {
                // That is reported when the file's own turn comes.
            }
        }
        Map<Integer, Integer> pairs = LogPairing.of(
                outputs.stream().map(Found::candidate).toList(),
                logs.stream().map(Found::candidate).toList());
        pairs.forEach((output, index) -> {
            Found log = logs.get(index);
            requireNonNull(log.group().unclaimed).remove(log.run());
            outputs.get(output).group().logs.put(outputs.get(output).place(), log.run());
        });
        logs.stream()
                .map(Found::group)
                .distinct()
                .filter(log -> pairs.size() < outputs.size()
                        && !requireNonNull(log.unclaimed).isEmpty())
                .forEach(log -> warnings.accept(new Warning(
                        log.first.name(),
                        null,
                        "this log fits no run of the output beside it, and is counted as a run of its own")));
    }

    private List<LoggedRun> unclaimed(Group log, ImportListener listener) throws IOException {
        if (log.unclaimed == null) {
            List<LoggedRun> runs = new ArrayList<>();
            try (Intake collector = new Intake(log.first, tables, listener) {
                @Override
                public void run(LoggedRun run) {
                    runs.add(run);
                }
            }) {
                read(log, collector);
            }
            log.unclaimed = runs;
        }
        return log.unclaimed;
    }

    private List<Group> beside(Group group) {
        return byFolder.getOrDefault(group.folder(), List.of());
    }
}

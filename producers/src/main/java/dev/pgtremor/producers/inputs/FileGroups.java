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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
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

    private final List<InputFormat> formats;
    private final TableOptions tables;
    private final Consumer<Warning> warnings;
    private final List<Group> inOrder = new ArrayList<>();
    private final Map<Input, Group> byFirst = new HashMap<>();
    private final Map<Optional<Path>, List<Group>> byFolder;

    FileGroups(
            List<Input> inputs,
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
                if (file.path().isPresent()) {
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
        byFolder = inOrder.stream().collect(Collectors.groupingBy(Group::folder));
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
            @Override
            public void run(LoggedRun run) throws IOException {
                super.run(group.isLog() ? run : withItsLog(run, group, listener));
            }
        }) {
            if (!group.isLog()) {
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

    /** Joins a run of console output with the log in the same folder that has its count of transactions. */
    private LoggedRun withItsLog(LoggedRun run, Group output, ImportListener listener) throws IOException {
        List<Group> folder = beside(output);
        for (Group log : folder.stream().filter(Group::isLog).toList()) {
            List<LoggedRun> runs;
            try {
                runs = unclaimed(log, listener);
            } catch (IOException | RuntimeException unreadable) {
                // That is reported when the log's own turn comes.
                continue;
            }
            for (LoggedRun logged : runs) {
                if (logged.matches(run.summary(), folder.size() == 2 && runs.size() == 1)) {
                    runs.remove(logged);
                    return logged.joinedWith(run);
                }
            }
        }
        return run;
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

package dev.pgtremor.producers.pgbench;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.txlog.LogReader;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.formats.LoggedRun;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The logs of pgbench -l, with a line for each transaction or for each interval. There is a file for each thread. */
final class TransactionLogFormat implements InputFormat {
    /** PREFIX.PID, and .THREAD for all but the first. */
    private static final Pattern THREAD_FILE = Pattern.compile("(?s)(.*?\\.\\d+)(?:\\.\\d{1,4})?(?:\\.gz)?");

    @Override
    public boolean recognises(String head) {
        return LogReader.begins(head);
    }

    @Override
    public Optional<String> runKey(Path file) {
        Matcher name = THREAD_FILE.matcher(String.valueOf(file.getFileName()));
        return Optional.of((name.matches() ? file.resolveSibling(name.group(1)) : file).toString());
    }

    @Override
    public boolean accompaniesOutput() {
        return true;
    }

    @Override
    public boolean read(List<SavedFile> files, ImportTarget target) throws IOException {
        Map<Path, String> names = new LinkedHashMap<>();
        for (SavedFile file : files) {
            names.put(file.onDisk(), file.name());
        }
        files.get(0)
                .path()
                .flatMap(first -> threadLeftOut(first, names.keySet()))
                .ifPresent(
                        other -> target.warn(
                                new Warning(
                                        files.get(0).name(),
                                        null,
                                        other.getFileName()
                                                + " looks like another thread of this run, and was not named; name all its files, or their folder")));
        for (LoggedRun run : new ThreadLogs(names, target::doubt).read()) {
            target.run(run);
        }
        return true;
    }

    private Optional<Path> threadLeftOut(Path first, Set<Path> named) {
        return Stream.of(requireNonNullElse(first.resolveSibling("").toFile().list(), new String[0]))
                .sorted()
                .map(first::resolveSibling)
                .filter(other -> runKey(other).equals(runKey(first)) && !named.contains(other))
                .findFirst();
    }
}

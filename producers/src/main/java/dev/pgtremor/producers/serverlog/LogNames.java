package dev.pgtremor.producers.serverlog;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The names under which one server's log may go on. They differ from the given one only in a date, or the server lists
 * them in current_logfiles. Any other difference, as between postgresql-15-main.log and postgresql-16-main.log, is
 * another server's.
 */
final class LogNames {
    /** What log_filename's usual escapes become: a date and time, seconds since 1970, a weekday or a month. */
    private static final Pattern DATE =
            Pattern.compile("(?<!\\d)(?:20\\d\\d[-_.]?[01]\\d(?:[-_.T:]?\\d\\d){0,4}|\\d{10})(?!\\d)"
                    + "|(?<![A-Za-z])(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]*day)?|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
                    + "(?:[-_.]?\\d\\d){0,3}(?![A-Za-z\\d])");

    private static final String CURRENT = "current_logfiles";

    private final Path file;
    private final Path folder;
    private final String undated;

    private LogNames(Path file) {
        this.file = file;
        folder = file.resolve("..").normalize();
        undated = undated(file);
    }

    /** A folder stands for the log that its server writes now, if it is the data folder or the log folder in that. */
    static LogNames of(Path given) {
        Path path = given.toAbsolutePath().normalize();
        return new LogNames(
                Files.isDirectory(path)
                        ? Stream.of(path, path.resolve("..").normalize())
                                .flatMap(data -> listedIn(data).stream()
                                        .filter(log -> data.equals(path) || log.startsWith(path)))
                                // The structured forms have the exact time, the process and the SQLSTATE.
                                .min(Comparator.comparing(log -> form(log).isEmpty()))
                                .orElse(path)
                        : path);
    }

    Path file() {
        return file;
    }

    Path folder() {
        return folder;
    }

    /** All of them that there may be now. */
    List<Path> all() throws IOException {
        List<Path> names = new ArrayList<>(List.of(file));
        if (!undated.equals(String.valueOf(file.getFileName()))) {
            try (Stream<Path> siblings = Files.list(folder)) {
                siblings.filter(sibling -> undated(sibling).equals(undated)).forEach(names::add);
            } catch (FileSystemException notToBeListed) {
                // The file itself may still be readable.
            }
        }
        listedIn(folder.resolve("..").normalize()).stream()
                .filter(log -> log.startsWith(folder) && form(log).equals(form(file)))
                .forEach(names::add);
        return names.stream().distinct().toList();
    }

    /** The files that the logging collector of this data folder writes now. */
    private static List<Path> listedIn(Path data) {
        try {
            return Files.readAllLines(data.resolve(CURRENT)).stream()
                    .map(line ->
                            data.resolve(line.substring(line.indexOf(' ') + 1)).normalize())
                    .toList();
        } catch (IOException | InvalidPathException none) {
            return List.of();
        }
    }

    private static Optional<String> form(Path log) {
        return Stream.of(".csv", ".json").filter(log.toString()::endsWith).findFirst();
    }

    private static String undated(Path log) {
        return DATE.matcher(String.valueOf(log.getFileName())).replaceAll("/");
    }
}

package dev.pgtremor.producers.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.producers.archive.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a later command needs in order to complete a run whose writer was killed. It lies in the file
 * {@link ArchiveStore#handover} while the run is being recorded.
 *
 * @param spool the name of the spool, which also stands in the command line of the standby
 * @param standbyPid the process that drains the benchmark's output once the writer is dead
 * @param benchmarkPid 0 for a pipe, and before the benchmark has started
 * @param place how many runs the same output held before this one
 * @param periodS how often the tool reports; null for a pipe or a script, whose output may hold several runs
 */
public record Handover(
        String spool,
        long standbyPid,
        long benchmarkPid,
        int place,
        @Nullable Double periodS) {
    private static final String VERSION = "1";

    public void write(Path file) throws IOException {
        PrivateFiles.replace(
                file,
                String.format(
                                Locale.ROOT,
                                "%s %s %d %d %d %s\n",
                                VERSION,
                                spool,
                                standbyPid,
                                benchmarkPid,
                                place,
                                periodS)
                        .getBytes(UTF_8));
    }

    /** Returns nothing for a file that a power cut left empty. */
    static Optional<Handover> read(Path file) throws IOException {
        Matcher words = Pattern.compile(
                        VERSION + " (\\w[\\w.-]*) (\\d{1,18}) (\\d{1,18}) (\\d{1,9}) (?:null|(\\d+\\.\\d+(?:E\\d)?))\n")
                .matcher(new String(Files.readAllBytes(file), UTF_8));
        return words.matches()
                ? Optional.of(new Handover(
                        words.group(1),
                        Long.parseLong(words.group(2)),
                        Long.parseLong(words.group(3)),
                        Integer.parseInt(words.group(4)),
                        words.group(5) == null ? null : Double.valueOf(words.group(5))))
                : Optional.empty();
    }

    /** The command line tells the standby from a later process with the same id, and from its own zombie. */
    boolean standbyLives() {
        return commandLine(standbyPid).filter(line -> line.contains(spool)).isPresent();
    }

    boolean benchmarkHasEnded() {
        return benchmarkPid != 0 && commandLine(benchmarkPid).isEmpty();
    }

    private static Optional<String> commandLine(long pid) {
        return ProcessHandle.of(pid).flatMap(process -> process.info().commandLine());
    }
}

package dev.pgtremor.producers.serverlog;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Looks at what a log already holds, so that a wrong file is named before the run and not after it. */
final class LogCheck {
    static final String UNKNOWN_FORM = "is in none of PostgreSQL's forms stderr, csvlog and jsonlog, or not in English";
    static final String FOREIGN = "is not in English, so its messages are not understood; set lc_messages = 'C'";

    /** What the server says last in a file that it then leaves. */
    private static final List<String> FAREWELLS =
            List.of("redirecting log output to logging collector process", "ending log output to stderr");

    private static final int BYTES = 32 << 10;

    record Result(boolean recognised, Optional<String> problem) {}

    private LogCheck() {}

    static Result of(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            List<Entry> last = entries(file, Math.max(0, file.length() - BYTES));
            if (last.isEmpty()) {
                // One long statement may fill the end.
                boolean recognised = !entries(file, 0).isEmpty();
                return new Result(
                        recognised, recognised || file.length() == 0 ? Optional.empty() : Optional.of(UNKNOWN_FORM));
            }
            if (Classifier.isForeign(last.get(last.size() - 1))) {
                return new Result(true, Optional.of(FOREIGN));
            }
            return new Result(
                    true,
                    FAREWELLS.contains(last.get(last.size() - 1).message())
                            ? Optional.of(
                                    "is no longer written to, for the server logs elsewhere; name its data folder, or the file in log_directory")
                            : Optional.empty());
        }
    }

    private static List<Entry> entries(RandomAccessFile file, long from) throws IOException {
        byte[] bytes = new byte[BYTES];
        file.seek(from);
        List<Entry> entries = new ArrayList<>();
        LogParser parser = new LogParser(entries::add);
        parser.accept(bytes, Math.max(0, file.read(bytes)), new Reading(0, 0, 0));
        parser.cut();
        return entries;
    }
}

package dev.pgtremor.producers.pgbench;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.txlog.LogMerger;
import dev.pgtremor.core.txlog.LogReader;
import dev.pgtremor.producers.formats.LoggedRun;
import dev.pgtremor.producers.formats.RunPayloads;
import dev.pgtremor.producers.text.SavedText;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files that one pgbench -l wrote, a file a thread. Usually they are one run. Where files were joined with cat,
 * or a stale one is among them, they are read again piece by piece, and the pieces that overlap in time are a run.
 */
final class ThreadLogs {
    /** More threads than any machine has. Past it, the file is out of order rather than joined. */
    private static final int MOST_PIECES = 2000;

    /** A log holds only digits, so its first bytes tell its encoding. */
    private static final int SAMPLE_BYTES = 256;

    /** A stretch of a file, from an offset to the next seam. */
    private record Piece(Path file, long offset, long fromUs, long toUs) {}

    private final Map<Path, String> names;
    private final Consumer<Warning> warnings;

    /** Takes each file with the name by which the user knows it. */
    ThreadLogs(Map<Path, String> names, Consumer<Warning> warnings) {
        this.names = names;
        this.warnings = warnings;
    }

    List<LoggedRun> read() throws IOException {
        List<Piece> pieces = new ArrayList<>();
        LoggedRun whole = merge(
                names.keySet().stream().map(file -> new Piece(file, 0, 0, 0)).toList(), pieces);
        List<List<Piece>> groups = overlapping(pieces);
        List<LoggedRun> runs = new ArrayList<>();
        if (groups.size() == 1
                && pieces.size() <= names.size()
                && pieces.stream().allMatch(piece -> piece.offset() == 0)) {
            runs.add(whole);
        } else {
            whole.payloads().close();
            boolean longer = pieces.stream().anyMatch(piece -> piece.toUs() > piece.fromUs());
            for (List<Piece> group : groups) {
                Piece first = group.get(0);
                if (longer && group.size() == 1 && first.fromUs() == first.toUs()) {
                    warnings.accept(new Warning(
                            requireNonNull(names.get(first.file())),
                            null,
                            "the line with the time " + first.fromUs() / 1_000_000
                                    + " is far from all the others, and was passed over"));
                } else {
                    runs.add(merge(group, null));
                }
            }
        }
        return runs;
    }

    /** Given a list to survey into, it warns of doubtful lines, and notes every piece of the files there. */
    private LoggedRun merge(List<Piece> threads, @Nullable List<Piece> survey) throws IOException {
        List<InputStream> streams = new ArrayList<>();
        RunPayloads payloads = new RunPayloads();
        try {
            List<LogReader> readers = new ArrayList<>();
            List<Piece> begun = new ArrayList<>();
            for (Piece piece : threads) {
                String name = requireNonNull(names.get(piece.file()));
                InputStream in =
                        untilItBreaksOff(SavedText.open(piece.file(), SAMPLE_BYTES), survey == null ? null : name);
                streams.add(in);
                in.skipNBytes(piece.offset());
                LogReader reader = new LogReader(in, (line, message) -> {
                            if (survey != null) {
                                warnings.accept(new Warning(name, line, message));
                            }
                        })
                        .ofAWholeFile();
                readers.add(reader);
                begun.add(new Piece(piece.file(), 0, reader.nextTimeUs(), 0));
            }
            LongSummaryStatistics starts = begun.stream()
                    .mapToLong(Piece::fromUs)
                    .filter(timeUs -> timeUs > 0)
                    .summaryStatistics();
            // Merging a stale file from last year would first make a year of empty seconds.
            boolean farApart = survey != null && starts.getMax() - starts.getMin() > TimeUnit.HOURS.toMicros(1);
            LogMerger merger = new LogMerger(farApart ? List.of() : readers, 0, payloads::add);
            Summary summary = merger.finish();
            for (int i = 0; survey != null && i < readers.size(); i++) {
                survey(readers.get(i), begun.get(i), survey);
            }
            if (merger.scale() > 1) {
                warnings.accept(
                        new Warning(
                                requireNonNull(names.get(threads.get(0).file())),
                                null,
                                "this log holds about one in " + Figures.rounded(merger.scale())
                                        + " transactions, as with --sampling-rate, so its counts are estimated from their numbers"));
            }
            return new LoggedRun(payloads, summary, merger.zeroMs(), merger.exact(), merger.slack());
        } finally {
            for (InputStream in : streams) {
                in.close();
            }
        }
    }

    private void survey(LogReader reader, Piece first, List<Piece> pieces) throws IOException {
        long offset = 0;
        for (long fromUs = first.fromUs(); fromUs > 0; fromUs = reader.nextTimeUs()) {
            pieces.add(new Piece(first.file(), offset, fromUs, reader.skipPiece()));
            if (pieces.size() > MOST_PIECES) {
                throw new IOException("its lines are out of order in more than " + MOST_PIECES
                        + " places; give the logs as pgbench wrote them");
            }
            if (reader.atSeam()) {
                offset = reader.crossSeam();
            }
        }
        reader.finish();
    }

    private static List<List<Piece>> overlapping(List<Piece> pieces) {
        List<List<Piece>> groups = new ArrayList<>();
        long untilUs = -1;
        for (Piece piece :
                pieces.stream().sorted(Comparator.comparingLong(Piece::fromUs)).toList()) {
            if (piece.fromUs() > untilUs) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(piece);
            untilUs = Math.max(untilUs, piece.toUs());
        }
        return groups;
    }

    private InputStream untilItBreaksOff(InputStream in, @Nullable String warnedOf) {
        return new FilterInputStream(in) {
            private boolean broken;

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                try {
                    return broken ? -1 : super.read(into, offset, length);
                } catch (EOFException e) {
                    broken = true;
                    if (warnedOf != null) {
                        // Several files may be read at once.
                        synchronized (warnings) {
                            warnings.accept(new Warning(warnedOf, null, "the compressed file breaks off"));
                        }
                    }
                    return -1;
                }
            }
        };
    }
}

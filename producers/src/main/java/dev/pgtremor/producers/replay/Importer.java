package dev.pgtremor.producers.replay;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.output.SummaryDraft;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.Numbering;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.PrivateFiles;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.text.Lines;
import dev.pgtremor.producers.text.SavedText;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives each run that it is shown an archive in the home, since the pipeline is fed only from archives. */
public final class Importer implements RunVisitor {
    /**
     * A run that is ready to be replayed.
     *
     * @param fromMs epoch time of its start
     */
    public record Imported(String run, Path archive, long events, long fromMs, long toMs) {}

    private final ArchiveStore store;
    private final Consumer<Warning> warnings;
    private final Map<String, Imported> imported = new LinkedHashMap<>();
    private Consumer<Imported> listener = run -> {};
    private @Nullable Draft draft;
    private @Nullable Path source;

    private record Draft(String run, Path file, OutputStream out, LongSummaryStatistics times) {}

    public Importer(ArchiveStore store, Consumer<Warning> warnings) {
        this.store = store;
        this.warnings = warnings;
    }

    /** Each run once, in the order of the input. */
    public List<Imported> imported() {
        return List.copyOf(imported.values());
    }

    /** Tells of each run from now on as soon as it is imported, and again if a longer copy takes its place. */
    void telling(Consumer<Imported> newListener) {
        listener = newListener;
    }

    /** Names the file that the next runs come from; null for standard input. */
    Importer from(@Nullable Path file) {
        source = file;
        return this;
    }

    /** Takes a run that is only a row of a table. Its id hashes its figures, its labels and its place among the rows. */
    public void addRow(RunResult row, Labels labels, int place, long startMs) {
        SummaryDraft figures = new SummaryDraft();
        figures.parameters.putAll(row.parameters().values());
        figures.tps = row.tps();
        figures.latencyMs = row.latencyMs();
        figures.percentileMs = row.latencyP99Ms();
        figures.percentile = row.latencyP99Ms() == null ? null : 99;
        Summary summary = figures.build();
        if (row.tps() == null) {
            warnings.accept(new Warning(row.id(), null, "this row has no tps, and was not replayed"));
            return;
        }
        Numbering numbering = new Numbering(
                "row-"
                        + new Digest()
                                .add(Codec.encode(summary))
                                .add(Codec.encode(labels))
                                .add(String.valueOf(place))
                                .hex(),
                labels);
        begin(numbering.next(
                startMs,
                Event.CLIENT,
                new RunStart(
                        null,
                        labels,
                        row.parameters(),
                        List.of(),
                        RunStart.DEFAULT_PAUSE_FLOOR_MS,
                        null,
                        RunStart.Origin.IMPORTED)));
        event(numbering.next(startMs, Event.CLIENT, summary));
        event(numbering.next(startMs, Event.CLIENT, new RunEnd(row.status() == RunStatus.ABORTED ? 1 : null, false)));
        end();
    }

    @Override
    public void begin(Event first) {
        try {
            abandon();
            Path file = Files.createTempFile(PrivateFiles.folder(store.folder()), ".import-", "");
            draft = new Draft(
                    first.run(),
                    file,
                    new BufferedOutputStream(Files.newOutputStream(file), 1 << 16),
                    new LongSummaryStatistics());
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        event(first);
    }

    @Override
    public void event(Event event) {
        event(event, Codec.encode(event));
    }

    @Override
    public void event(Event event, byte[] line) {
        try {
            OutputStream out = requireNonNull(draft).out();
            out.write(line);
            out.write('\n');
            requireNonNull(draft).times().accept(event.timeMs());
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    @Override
    public void end() {
        Draft done = requireNonNull(draft);
        try {
            done.out().close();
            Optional<Path> known = store.find(done.run());
            if (known.filter(store::beingWritten).isPresent()) {
                warnings.accept(new Warning(done.run(), null, "this run is still going, and was not replayed"));
                return;
            }

            // The one that is there keeps its start time, unless it was only a piece of this one.
            Imported kept = known.filter(Importer::hasWholeLine)
                    .map(file -> measure(done.run(), file))
                    .filter(old -> old.events() >= done.times().getCount())
                    .orElse(null);
            if (kept == null) {
                store.markOldNews(done.run());
                Path archive = Files.move(
                        done.file(), store.folder().resolve(done.run() + ".jsonl"), StandardCopyOption.ATOMIC_MOVE);
                kept = imported(done.run(), archive, done.times());
            }
            if (source != null && !store.holds(source)) {
                store.sourceNames().record(done.run(), source.toString());
            }
            Imported before = imported.put(done.run(), kept);
            if (before == null || before.events() < kept.events()) {
                listener.accept(kept);
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        } finally {
            abandon();
        }
    }

    /** Removes what is left of a run whose input failed half-way. */
    public void abandon() {
        Draft left = draft;
        draft = null;
        try {
            if (left != null) {
                left.out().close();
                Files.deleteIfExists(left.file());
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** A disk that was full from the start leaves an archive without one. */
    private static boolean hasWholeLine(Path archive) {
        try (Lines lines = new Lines(SavedText.open(archive))) {
            return lines.next() != null && !lines.unfinished();
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + archive + " (" + Failure.reason(e) + ")", e);
        }
    }

    static Imported measure(String run, Path archive) {
        LongSummaryStatistics times = new LongSummaryStatistics();
        ArchiveReader.forEach(archive, event -> times.accept(event.timeMs()));
        return imported(run, archive, times);
    }

    private static Imported imported(String run, Path archive, LongSummaryStatistics times) {
        return new Imported(run, archive, times.getCount(), times.getMin(), times.getMax());
    }

    private Failure cannotWrite(IOException cause) {
        return Failure.badInput(
                "cannot write an archive in " + store.folder() + " (" + Failure.reason(cause) + ")", cause);
    }
}

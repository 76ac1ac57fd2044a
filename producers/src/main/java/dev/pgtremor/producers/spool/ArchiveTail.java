package dev.pgtremor.producers.spool;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.runs.Numbering;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.PrivateFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Goes on with an archive whose writer is dead, from the event at which it stopped. */
final class ArchiveTail {
    private final Path file;
    private final Event first;
    private final Numbering numbering;
    /** The run's start and what its sources said about themselves, which each further run needs too. */
    private final List<Event> opening = new ArrayList<>();

    private long nextSeq;
    private long lastMs;
    private double archivedToS = -1;
    private boolean ended;

    private ArchiveTail(Path file, Event first) {
        this.file = file;
        this.first = first;
        numbering = new Numbering(first.run(), ((RunStart) first.data()).labels());
    }

    static ArchiveTail resume(Path file) throws IOException {
        dropTornLine(file);
        ArchiveTail tail = new ArchiveTail(file, ArchiveReader.startOf(file));
        ArchiveReader.forEach(file, tail::note);
        return tail;
    }

    String run() {
        return first.run();
    }

    RunStart start() {
        return (RunStart) first.data();
    }

    /** Begins the archive of a later run of the same command, or goes on with it if an earlier attempt began it. */
    ArchiveTail sibling(Path other, String run, RunStart start, long startMs) {
        try {
            if (!Files.exists(other)) {
                ByteArrayOutputStream lines = new ByteArrayOutputStream();
                for (int seq = 0; seq < opening.size(); seq++) {
                    Event like = opening.get(seq);
                    lines.write(line(
                            new Event(
                                    run,
                                    seq,
                                    startMs,
                                    like.source(),
                                    start.labels().experiment(),
                                    start.labels().variant(),
                                    seq == 0 ? start : like.data()),
                            seq));
                }
                PrivateFiles.replace(other, lines.toByteArray());
            }
            return resume(other);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Appends a payload, unless the archive has it already. */
    void add(long timeMs, Payload data) {
        if (ended || (data instanceof Interval interval && interval.toS() <= archivedToS)) {
            return;
        }
        lastMs = Math.max(lastMs, timeMs);
        Event event = numbering.next(lastMs, Event.CLIENT, data);
        try {
            Files.write(file, line(event, nextSeq++), StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void note(Event event) {
        Payload data = event.data();
        nextSeq = event.seq() + 1;
        lastMs = Math.max(lastMs, event.timeMs());
        ended |= data instanceof RunEnd;
        if (data instanceof RunStart || data instanceof ServerInfo || data instanceof HostInfo) {
            opening.add(event);
        } else if (data instanceof Interval interval && event.source().equals(Event.CLIENT)) {
            archivedToS = interval.toS();
            numbering.startingAt(event.timeMs() - Math.round(interval.toS() * 1000));
        }
    }

    private static byte[] line(Event like, long seq) {
        byte[] json = Codec.encode(new Event(
                like.run(), seq, like.timeMs(), like.source(), like.experiment(), like.variant(), like.data()));
        byte[] line = Arrays.copyOf(json, json.length + 1);
        line[json.length] = '\n';
        return line;
    }

    /** A kill or a full disk can leave half an event at the end. */
    private static void dropTornLine(Path file) throws IOException {
        try (RandomAccessFile archive = new RandomAccessFile(file.toFile(), "rw")) {
            long length = archive.length();
            for (; length > 0; length--) {
                archive.seek(length - 1);
                if (archive.read() == '\n') {
                    break;
                }
            }
            archive.setLength(length);
        }
    }
}

package dev.pgtremor.producers.spool;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.output.OutputParser;
import dev.pgtremor.core.output.ScriptLabels;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.BenchmarkTools;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads a spool from its start, as {@code run} would have, and appends to the archives what they lack. If it is
 * interrupted, doing it again doubles no interval and no run.
 */
final class Completion implements OutputParser.Listener {
    private final ArchiveStore store;
    private final ArchiveTail killed;
    private final int killedPlace;
    private @Nullable ArchiveTail current;
    private int place;
    private ScriptLabels labels = ScriptLabels.NONE;

    /** The start of the run at this place of the output. */
    private RunStart start;

    private long nowMs;

    private Completion(ArchiveStore store, ArchiveTail killed, int killedPlace) {
        this.store = store;
        this.killed = killed;
        this.killedPlace = killedPlace;
        start = killed.start();
    }

    static void run(ArchiveStore store, String run, Handover handover, Path spool) throws IOException {
        Path archive = store.folder().resolve(run + ".jsonl");
        if (!Files.exists(archive)) {
            throw Failure.badInput("its archive has been compressed");
        }
        Completion completion = new Completion(store, ArchiveTail.resume(archive), handover.place());
        OutputParser parser = handover.periodS() == null
                ? OutputParser.ofAnyRuns(BenchmarkTools.dialects(), completion)
                : OutputParser.ofOneRun(BenchmarkTools.dialects(), completion, handover.periodS());
        Spool.read(spool, entry -> {
            completion.nowMs = entry.timeMs();
            if (entry.finished()) {
                parser.line(entry.text());
            } else {
                parser.unfinishedLine(entry.text());
            }
        });
        parser.finish();
    }

    @Override
    public void payload(Payload payload) {
        if (place >= killedPlace) {
            archive().add(nowMs, payload);
        }
    }

    @Override
    public void runEnded(Summary summary, boolean recognised, @Nullable Long zeroMs, boolean last) {
        if (place >= killedPlace) {
            archive().add(nowMs, summary);
            // Only its parent could have seen the benchmark's exit status.
            archive().add(nowMs, new RunEnd(null, false));
        }
        current = null;
        place++;
        runBegan();
    }

    @Override
    public void labelled(ScriptLabels latest) {
        labels = latest;
    }

    /** If the writer was killed between a label line and its benchmark, the killed run stays as it is, and a new one begins. */
    @Override
    public void runBegan() {
        RunStart labelled = labels.over(killed.start(), Secrets.NONE);
        if (!labelled.equals(start)) {
            current = null;
        }
        start = labelled;
    }

    /** A script may have begun further runs after the kill. Each gets an id that is the same at every attempt. */
    private ArchiveTail archive() {
        if (current == null && (place > killedPlace || !start.equals(killed.start()))) {
            String suffix = new Digest()
                    .add(killed.run() + "/" + place + (start.equals(killed.start()) ? "" : "/" + start.labels()))
                    .hex()
                    .substring(0, 6);
            String run = ArchiveStore.newRunId(nowMs).replaceFirst("[^-]+$", suffix);
            current = killed.sibling(store.folder().resolve(run + ".jsonl"), run, start, nowMs);
        }
        return current == null ? killed : current;
    }
}

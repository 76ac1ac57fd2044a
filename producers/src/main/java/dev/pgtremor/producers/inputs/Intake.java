package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.Numbering;
import dev.pgtremor.core.tables.Contents;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.LoggedRun;
import dev.pgtremor.producers.formats.RunPayloads;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Passes what a format finds in one input on to the listener, and turns logged runs into events.
 *
 * <p>A run's id hashes its figures, its labels and its place in the file. So the same run has the same id, and its
 * findings too, however the file was saved or named.
 */
class Intake implements ImportTarget, AutoCloseable {
    static final String ID_PREFIX = "log-";

    /** Someone whose file has more doubtful lines than this needs no list of them. */
    private static final int MOST_DOUBTS = 50;

    private final Input input;
    private final TableOptions tables;
    private final ImportListener listener;
    private final ImportOptions options;
    private int runs;
    private long doubts;

    Intake(Input input, TableOptions tables, ImportListener listener) {
        this.input = input;
        this.tables = tables;
        this.listener = listener;
        options = listener.options();
    }

    @Override
    public void run(LoggedRun run) throws IOException {
        try (RunPayloads payloads = run.payloads()) {
            int place = runs++;
            Summary summary = run.summary();
            Labels labels = run.labels().over(options.labels(), Secrets.NONE);
            String id = ID_PREFIX
                    + payloads.digest()
                            .add(Codec.encode(summary))
                            .add(Codec.encode(labels))
                            .add(String.valueOf(place))
                            .hex();
            long startMs = requireNonNullElse(run.zeroMs(), options.startMs() == 0 ? 0 : options.startMs() + place);
            Numbering numbering = new Numbering(id, labels).startingAt(startMs);
            RunStart start = new RunStart(
                    summary.tool(),
                    labels,
                    summary.parameters(),
                    List.of(),
                    options.pauseFloorMs(),
                    null,
                    RunStart.Origin.IMPORTED);
            RunVisitor visitor = events();
            visitor.begin(numbering.next(startMs, Event.CLIENT, start));
            AtomicLong nowMs = new AtomicLong(startMs);
            Consumer<Payload> emit = payload -> {
                Event event = numbering.next(nowMs.get(), Event.CLIENT, payload);
                nowMs.set(event.timeMs());
                visitor.event(event);
            };
            payloads.forEach(emit);
            emit.accept(summary);
            emit.accept(new RunEnd(null, false));
            visitor.end();
        }
    }

    @Override
    public RunVisitor events() {
        return listener.visitor(input);
    }

    @Override
    public void rows(List<RunResult> rows) {
        listener.rows(input, rows);
    }

    @Override
    public void contents(Supplier<Contents> contents) {
        listener.contents(input, contents);
    }

    @Override
    public TableOptions tableOptions() {
        return tables;
    }

    @Override
    public boolean line(String text) {
        return listener.line(text);
    }

    @Override
    public void doubt(Warning warning) {
        if (++doubts <= MOST_DOUBTS) {
            warn(warning);
        }
    }

    @Override
    public void warn(Warning warning) {
        listener.warn(warning);
    }

    @Override
    public void close() {
        if (doubts > MOST_DOUBTS) {
            warn(new Warning(input.name(), null, Figures.count(doubts - MOST_DOUBTS, "more doubtful line")));
        }
    }
}

package dev.pgtremor.producers.live;

import dev.pgtremor.core.output.LineSplitter;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Drains one of the benchmark's streams on a thread of its own, shows it to the user, and emits its lines. */
final class Pipe {
    /** Escaped as JSON, even a piece of nothing but control characters then fits into a Kafka record. */
    static final int LONGEST_LINE_BYTES = 64 * 1024;

    private final InputStream in;
    private final LineFilter filter;
    private final ObjIntConsumer<byte[]> shown;
    private final OutputBudget budget;
    private final Consumer<String> spool;
    private volatile long idleSinceNanos;

    Pipe(
            InputStream in,
            String hiddenPrefix,
            ObjIntConsumer<byte[]> shown,
            OutputBudget budget,
            Consumer<String> spool) {
        this.spool = spool;
        this.in = in;
        filter = new LineFilter(hiddenPrefix);
        this.shown = shown;
        this.budget = budget;
    }

    /**
     * Completes at the end of the stream; or when the benchmark is over and the stream has gone quiet, since a process
     * that it left behind may keep the stream open for ever.
     */
    Flux<Signal> lines(Mono<?> over) {
        Duration quiet = Duration.ofMillis(500);
        Flux<Long> abandoned = over.thenMany(Flux.interval(quiet))
                .filter(tick -> idleSinceNanos != 0 && System.nanoTime() - idleSinceNanos > quiet.toNanos());
        return Flux.<Signal>create(this::drain, FluxSink.OverflowStrategy.BUFFER)
                .subscribeOn(Schedulers.boundedElastic(), false)
                .takeUntilOther(abandoned);
    }

    private void drain(FluxSink<Signal> sink) {
        List<String> lines = new ArrayList<>();
        LineSplitter splitter = new LineSplitter(LONGEST_LINE_BYTES, lines::add);
        byte[] buffer = new byte[8192];
        for (int count = read(buffer); count >= 0; count = read(buffer)) {
            splitter.add(buffer, count);
            // First, so that no figure which the user has seen is lost if we are killed.
            lines.forEach(spool);
            show(filter.pass(buffer, count));
            lines.forEach(line -> emit(sink, line, true));
            lines.clear();
        }
        show(filter.held());
        emit(sink, splitter.rest(), false);
        sink.complete();
    }

    private int read(byte[] buffer) {
        idleSinceNanos = System.nanoTime();
        try {
            return in.read(buffer);
        } catch (IOException closed) {
            return -1;
        } finally {
            idleSinceNanos = 0;
        }
    }

    private void show(byte[] bytes) {
        if (bytes.length > 0) {
            shown.accept(bytes, bytes.length);
        }
    }

    private void emit(FluxSink<Signal> sink, String line, boolean finished) {
        if (!line.isBlank() && budget.take(line)) {
            sink.next(new Signal.Output(line, finished));
        }
    }
}

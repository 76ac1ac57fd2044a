package dev.pgtremor.producers.live;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Heartbeat;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.OutputParser;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.runs.RunReport;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns signals into the events of a run, or of several when the output holds several. Used by one thread at a time. */
final class Transcript implements OutputParser.Listener {
    private final Supplier<LiveRun> newRun;
    private final Secrets secrets;
    private final Clock clock;
    private final OutputParser parser;
    private final List<RunReport> reports = new ArrayList<>();

    /** The latest description from each sampler, which every further run needs too. */
    private final Map<String, Payload> descriptions = new TreeMap<>();

    private LiveRun run;
    private RunEnd end = new RunEnd(null, false);
    private boolean quiet;

    Transcript(Benchmark benchmark, Supplier<LiveRun> newRun, Secrets secrets, Clock clock) {
        this.newRun = newRun;
        this.secrets = secrets;
        this.clock = clock;
        run = newRun.get();
        parser = benchmark
                .pgbench()
                .map(command -> OutputParser.ofOneRun(this, command.periodS()))
                .orElseGet(() -> OutputParser.ofAnyRuns(this));
    }

    void accept(Signal signal) {
        if (signal instanceof Signal.Output output) {
            if (output.finished()) {
                parser.line(output.line());
            } else {
                parser.unfinishedLine(output.line());
            }
        } else if (signal instanceof Signal.Sampled sampled) {
            for (Payload sample : sampled.samples()) {
                if (sample instanceof ServerInfo || sample instanceof HostInfo) {
                    descriptions.put(sampled.source(), sample);
                }
                add(sampled.timeMs(), sampled.source(), sample);
            }
        } else if (signal instanceof Signal.Ended ended) {
            end = ended.end();
            parser.finish();
        } else {
            if (quiet) {
                add(clock.millis(), Event.CLIENT, new Heartbeat());
            }
            quiet = true;
        }
    }

    Recorder.Outcome outcome() {
        return new Recorder.Outcome(reports, end);
    }

    @Override
    public void payload(Payload payload) {
        add(
                clock.millis(),
                Event.CLIENT,
                payload instanceof ToolLine line ? new ToolLine(line.kind(), secrets.hide(line.text())) : payload);
    }

    @Override
    public void runEnded(Summary summary, boolean recognised, @Nullable Long zeroMs, boolean last) {
        payload(summary);
        reports.add(run.end(clock.millis(), end));
        if (!last) {
            run = newRun.get();
            descriptions.forEach((source, description) -> add(clock.millis(), source, description));
        }
    }

    private void add(long timeMs, String source, Payload data) {
        quiet = false;
        run.add(timeMs, source, data);
    }
}

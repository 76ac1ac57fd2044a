package dev.pgtremor.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.output.OutputParser;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.Numbering;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.core.runs.RunReport;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The recorded output of real tools, and short ways from text to events. */
public final class Recordings {
    public static final List<String> WITH_FAULTS = List.of(
            "rated-clean",
            "rated-faults",
            "select-clean",
            "select-faults",
            "select-pairs",
            "select-shift",
            "sysbench-faults",
            "tpcb-clean",
            "tpcb-faults",
            "update-faults");
    public static final long START_MS = 1_700_000_000_000L;

    private Recordings() {}

    public static String text(String name) {
        return resource("/recordings/" + name);
    }

    public static String resource(String path) {
        try (InputStream in = Recordings.class.getResourceAsStream(path)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The payloads of each run in a text, each ending with its summary. */
    public static List<List<Payload>> parse(String text) {
        List<List<Payload>> runs = new ArrayList<>();
        List<Payload> current = new ArrayList<>();
        OutputParser parser = OutputParser.ofAnyRuns(new OutputParser.Listener() {
            @Override
            public void payload(Payload payload) {
                current.add(payload);
            }

            @Override
            public void runEnded(Summary summary, boolean recognised, Long zeroMs, boolean last) {
                current.add(summary);
                if (recognised) {
                    runs.add(List.copyOf(current));
                }
                current.clear();
            }
        });
        text.lines().forEach(parser::line);
        parser.finish();
        return runs;
    }

    /** A whole run around these payloads. */
    public static List<Event> events(String run, Labels labels, List<? extends Payload> payloads) {
        Numbering numbering = new Numbering(run, labels).startingAt(START_MS);
        List<Payload> all = new ArrayList<>(payloads);
        all.add(
                0,
                new RunStart(
                        null,
                        labels,
                        Parameters.NONE,
                        List.of(),
                        RunStart.DEFAULT_PAUSE_FLOOR_MS,
                        null,
                        RunStart.Origin.LIVE));
        all.add(new RunEnd(null, false));
        return all.stream()
                .map(payload -> numbering.next(START_MS, Event.CLIENT, payload))
                .toList();
    }

    public static List<Event> faultEvents(String name) {
        return events(name, Labels.NONE, parse(text("faults/" + name + ".log")).get(0));
    }

    public static RunReport report(List<Event> events) {
        RunFollower follower = new RunFollower(events.get(0));
        events.stream().skip(1).forEach(follower::accept);
        return follower.finish();
    }

    public static RunReport report(String text) {
        return report(events("run", Labels.NONE, parse(text).get(0)));
    }

    public static List<Finding> findings(List<? extends Payload> payloads) {
        return report(events("run", Labels.NONE, payloads)).findings();
    }
}

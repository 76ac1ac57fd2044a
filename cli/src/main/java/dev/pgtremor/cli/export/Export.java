package dev.pgtremor.cli.export;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.producers.archive.RunVisitor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Gathers the events of one kind from the runs that are read, and gives them as rows or as folded stacks. */
final class Export implements RunVisitor {
    private static final List<String> ORIGIN = List.of("run", "experiment", "variant", "source", "time_ms");

    private record Origin(String run, String experiment, String variant, String source, long timeMs) {
        static Origin of(Event event) {
            return new Origin(event.run(), event.experiment(), event.variant(), event.source(), event.timeMs());
        }
    }

    private final Predicate<Payload> wanted;
    private final Map<String, List<Event>> eventsByRun = new LinkedHashMap<>();
    private final Map<String, Long> zeroMsByRun = new HashMap<>();
    private List<Event> current = new ArrayList<>();
    private boolean clockKnown;

    private Export(Predicate<Payload> wanted) {
        this.wanted = wanted;
    }

    static Export ofIntervals() {
        return new Export(Interval.class::isInstance);
    }

    static Export ofSamples() {
        return new Export(
                data -> data instanceof ServerSample || data instanceof HostSample || data instanceof WaitSample);
    }

    static Export ofProfiles() {
        return new Export(data -> data instanceof Profile profile && profile.wholeRun());
    }

    @Override
    public void begin(Event first) {
        current = new ArrayList<>();
        eventsByRun.put(first.run(), current);
        zeroMsByRun.put(first.run(), first.timeMs());
        clockKnown = false;
    }

    @Override
    public void event(Event event) {
        if (!clockKnown && event.data() instanceof Interval interval) {
            zeroMsByRun.put(event.run(), event.timeMs() - Math.round(interval.toS() * 1000));
            clockKnown = true;
        }
        if (wanted.test(event.data())) {
            current.add(event);
        }
    }

    @Override
    public void end() {}

    /** Forgets the events of all other runs. */
    void keepOnly(Set<String> runs) {
        eventsByRun.keySet().retainAll(runs);
    }

    boolean isEmpty() {
        return eventsByRun.values().stream().allMatch(List::isEmpty);
    }

    Rows intervals() {
        return new Rows(
                ORIGIN,
                () -> eventsByRun.values().stream()
                        .flatMap(List::stream)
                        .map(event -> Rows.of(Origin.of(event), event.data())));
    }

    /** The server's statistics and its waits are taken together, and share a row. */
    Rows samples() {
        return new Rows(
                ORIGIN,
                () -> eventsByRun.values().stream()
                        .flatMap(events -> events.stream()
                                .collect(Collectors.groupingBy(Origin::of, LinkedHashMap::new, Collectors.toList()))
                                .entrySet()
                                .stream())
                        .map(taken -> sample(taken.getKey(), taken.getValue())));
    }

    List<Profile> profiles() {
        return eventsByRun.values().stream()
                .flatMap(List::stream)
                .map(event -> (Profile) event.data())
                .toList();
    }

    /** The samples of all the runs, added up. */
    SortedMap<String, Long> stacks() {
        SortedMap<String, Long> sum = new TreeMap<>();
        profiles().forEach(profile -> profile.stacks().forEach((stack, count) -> sum.merge(stack, count, Long::sum)));
        return sum;
    }

    private Map<String, JsonNode> sample(Origin origin, List<Event> events) {
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("elapsed_s", (origin.timeMs - zeroMsByRun.getOrDefault(origin.run, origin.timeMs)) / 1000.0);
        for (Event event : events) {
            if (event.data() instanceof ServerSample sample) {
                figures.putAll(sample.values());
            } else if (event.data() instanceof HostSample sample) {
                figures.putAll(sample.values());
            } else if (event.data() instanceof WaitSample sample) {
                figures.put("waits", sample.backends());
            }
        }
        return Rows.of(origin, figures);
    }
}

package dev.pgtremor.dashboards;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.RunEnd;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Makes the flame graphs of verdicts for the live page. Results hold no stacks, so it reads those from the runs' events. */
final class FlameSource {
    /** Each run is a pass over a partition of the topic, so the page takes only the newest. */
    private static final int MOST_RUNS_OF_A_SIDE = 12;

    private static final int MOST_REMEMBERED = 4 * MOST_RUNS_OF_A_SIDE;
    private static final int READERS = 4;

    /** The events of a run that is older than the topic never come. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Function<String, Flux<Event>> eventsOfRun;
    private final Map<String, Profile> remembered = new LinkedHashMap<>();

    FlameSource(Function<String, Flux<Event>> eventsOfRun) {
        this.eventsOfRun = eventsOfRun;
    }

    /** Makes one at a time, so that many open pages do not start many readers. */
    synchronized Optional<Flame> of(VerdictRuns verdict) {
        List<List<String>> sides = verdict.profiled(MOST_RUNS_OF_A_SIDE);
        List<String> wanted = sides.stream().flatMap(List::stream).toList();
        List<String> missing =
                wanted.stream().filter(run -> !remembered.containsKey(run)).toList();
        Flux.fromIterable(missing)
                .flatMap(run -> profileOf(run).map(profile -> Map.entry(run, profile)), READERS)
                .toIterable()
                .forEach(entry -> remembered.put(entry.getKey(), entry.getValue()));
        if (remembered.size() > MOST_REMEMBERED) {
            remembered.keySet().retainAll(wanted);
        }
        return Flame.of(
                sides.stream()
                        .map(side -> side.stream()
                                .flatMap(run -> Stream.ofNullable(remembered.get(run)))
                                .toList())
                        .toList(),
                Flame.MOST_CHARS);
    }

    private Mono<Profile> profileOf(String run) {
        return eventsOfRun
                .apply(run)
                .map(Event::data)
                .takeUntil(RunEnd.class::isInstance)
                .ofType(Profile.class)
                .filter(Profile::wholeRun)
                .next()
                .timeout(PATIENCE)
                .onErrorComplete();
    }
}

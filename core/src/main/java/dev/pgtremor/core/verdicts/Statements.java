package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.results.Breakdown;
import dev.pgtremor.core.results.Figure;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Corrections;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The latencies of {@code pgbench -r} on both sides. A statement is matched by its text, so that it may move within its
 * script. One that the other side lacks is matched with what stands at its position there, if that has no match either.
 */
final class Statements {
    private static final int MOST_SHOWN = 100;

    /** pgbench rounds to a microsecond, so two figures that are one apart may be all but equal. */
    private static final double LEAST_CHANGE_US = 1.5;

    /** {@code occurrence} tells apart statements of a script that have the same text. */
    private record Key(int script, String text, int occurrence) {}

    private record Match(@Nullable Key baseline, @Nullable Key candidate, int script, int position) {
        private String name(boolean withScript) {
            Stream<String> texts = Stream.of(baseline, candidate)
                    .flatMap(Stream::ofNullable)
                    .map(Key::text)
                    .distinct();
            return (withScript ? script + "." : "") + position + ": " + String.join(" => ", texts.toList());
        }

        private Figure.@Nullable Presence presence() {
            return baseline == null ? Figure.Presence.NEW : candidate == null ? Figure.Presence.GONE : null;
        }
    }

    private record Tried(Match match, Change change) {}

    private Statements() {}

    static List<Figure> of(Pairing pairing, Rules rules) {
        List<Tried> tried = new ArrayList<>();
        // The points of a grid may have different scripts.
        Map<List<Match>, List<Pairing.Pair>> byScripts = new LinkedHashMap<>();
        for (Pairing.Pair pair : pairing.only(run -> !statements(run).isEmpty())) {
            byScripts
                    .computeIfAbsent(matches(pair), absent -> new ArrayList<>())
                    .add(pair);
        }
        byScripts.forEach((matches, pairs) -> tried.addAll(compared(matches, pairs)));
        boolean severalScripts = tried.stream().anyMatch(one -> one.match.script > 1);
        double limit = Corrections.holm(tried.stream().mapToDouble(one -> one.change.pValue()), rules.alpha());
        return tried.stream()
                .limit(MOST_SHOWN)
                .map(one -> one.change.figure(
                        one.match.name(severalScripts),
                        Figure.MICROSECONDS,
                        false,
                        one.change.pValue() <= limit && one.change.matters(LEAST_CHANGE_US, rules),
                        one.match.presence(),
                        rules))
                .toList();
    }

    private static List<Tried> compared(List<Match> matches, List<Pairing.Pair> pairs) {
        IdentityHashMap<RunResult, Map<Key, Breakdown.Statement>> baseline = new IdentityHashMap<>();
        IdentityHashMap<RunResult, Map<Key, Breakdown.Statement>> candidate = new IdentityHashMap<>();
        for (Pairing.Pair pair : pairs) {
            pair.baseline().forEach(run -> baseline.put(run, byKey(run)));
            pair.candidate().forEach(run -> candidate.put(run, byKey(run)));
        }
        List<Tried> tried = new ArrayList<>();
        for (Match match : matches) {
            Change change = Change.of(pairs, run -> {
                Key key = baseline.containsKey(run) ? match.baseline : match.candidate;
                if (key == null) {
                    return new Change.Reading(0, 0);
                }
                Breakdown.Statement statement = baseline.getOrDefault(run, candidate.getOrDefault(run, Map.of()))
                        .get(key);
                return statement == null ? null : new Change.Reading(1000 * statement.latencyMs(), 0);
            });
            if (change != null) {
                tried.add(new Tried(match, change));
            }
        }
        return tried;
    }

    /** Goes by each side's latest run, since the runs of a point have one script. */
    private static List<Match> matches(Pairing.Pair pair) {
        Map<Key, Breakdown.Statement> before =
                byKey(pair.baseline().stream().max(Blocks.BY_START).orElseThrow());
        Map<Key, Breakdown.Statement> after =
                byKey(pair.candidate().stream().max(Blocks.BY_START).orElseThrow());
        Map<List<Integer>, Key> gone = new HashMap<>();
        before.forEach((key, one) -> {
            if (!after.containsKey(key)) {
                gone.put(List.of(one.script(), one.position()), key);
            }
        });
        List<Match> matches = new ArrayList<>();
        after.forEach((key, one) -> matches.add(new Match(
                before.containsKey(key) ? key : gone.remove(List.of(one.script(), one.position())),
                key,
                one.script(),
                one.position())));
        gone.forEach((place, key) -> matches.add(new Match(key, null, place.get(0), place.get(1))));
        matches.sort(Comparator.comparingInt(Match::script)
                .thenComparingInt(Match::position)
                .thenComparing(match -> match.candidate != null));
        return matches;
    }

    private static Map<Key, Breakdown.Statement> byKey(RunResult run) {
        Map<Key, Breakdown.Statement> byKey = new HashMap<>();
        Map<Key, Integer> seen = new HashMap<>();
        for (Breakdown.Statement one : statements(run)) {
            int occurrence = seen.merge(new Key(one.script(), one.text(), 0), 1, Integer::sum);
            byKey.put(new Key(one.script(), one.text(), occurrence), one);
        }
        return byKey;
    }

    private static List<Breakdown.Statement> statements(RunResult run) {
        return requireNonNullElse(run.breakdown(), Breakdown.NONE).statements();
    }
}

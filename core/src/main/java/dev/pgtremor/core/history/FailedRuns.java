package dev.pgtremor.core.history;

import dev.pgtremor.core.results.History;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/** The runs of a track that failed, by revision. */
final class FailedRuns {
    /** One failed run may be the machine's doing. */
    private static final int LEAST_FAILURES = 2;

    private final SortedMap<Integer, List<LevelChange.Moment>> failures = new TreeMap<>();

    void add(LevelChange.Moment now) {
        failures.computeIfAbsent(now.revision(), revision -> new ArrayList<>()).add(now);
    }

    /** Where the track stopped working. {@code placeOf} tells where a revision's sample is, or would go. */
    List<LevelChange> moves(Track track, List<RevisionSample> samples, IntUnaryOperator placeOf) {
        List<LevelChange> moves = new ArrayList<>();
        failures.forEach((revision, failed) -> {
            int place = placeOf.applyAsInt(revision);
            int before = place == 0 ? -1 : samples.get(place - 1).revision();
            boolean firstToFail = before >= 0
                    && failures.subMap(before, revision).values().stream()
                            .allMatch(earlier -> earlier.size() < LEAST_FAILURES);
            boolean noneFinished = place == samples.size() || samples.get(place).revision() != revision;
            if (firstToFail && noneFinished && failed.size() >= LEAST_FAILURES) {
                moves.add(new LevelChange(
                        track,
                        History.Shape.FAILURE,
                        0,
                        0,
                        revision,
                        before,
                        revision,
                        0,
                        failed.get(0),
                        place < samples.size()));
            }
        });
        return moves;
    }
}

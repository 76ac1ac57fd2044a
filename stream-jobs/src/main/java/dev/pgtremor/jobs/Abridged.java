package dev.pgtremor.jobs;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.transport.Topic;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shortens the lists in a verdict or a history that is too large for a Kafka record, so that its result still arrives. */
final class Abridged {
    private static final Comparator<Comparison.Point> MOST_TELLING_FIRST =
            Comparator.<Comparison.Point, Boolean>comparing(
                            point -> !point.verdict().changed())
                    .thenComparingDouble(point -> -Math.abs(point.changePct()));

    private Abridged() {}

    /** Halves the list until the record fits. What does not fit even then becomes a rejection. */
    static Outgoing toFit(Conclusion whole, boolean quiet) {
        Outgoing record = Outgoing.of(whole, quiet);
        for (int kept = length(whole) / 2; kept > 0 && record.topic().equals(Topic.REJECTED.topicName()); kept /= 2) {
            record = Outgoing.of(
                    whole instanceof VerdictSnapshot verdict
                            ? withPoints(verdict, kept)
                            : withTracks((HistorySnapshot) whole, kept),
                    quiet);
        }
        return record;
    }

    private static int length(Conclusion conclusion) {
        if (conclusion instanceof VerdictSnapshot verdict) {
            return verdict.comparison().points().size();
        }
        return conclusion instanceof HistorySnapshot history
                ? history.history().tracks().size()
                : 0;
    }

    private static VerdictSnapshot withPoints(VerdictSnapshot verdict, int count) {
        Comparison whole = verdict.comparison();
        Set<Comparison.Point> kept =
                whole.points().stream().sorted(MOST_TELLING_FIRST).limit(count).collect(Collectors.toSet());
        Comparison.Caveat caveat = new Comparison.Caveat(
                "points-left-out",
                "the verdict rests on all " + Figures.count(whole.points().size(), "point") + ", but lists only the "
                        + count + " that changed most; compare lists them all");
        return new VerdictSnapshot(
                verdict.id(),
                verdict.version(),
                verdict.timeMs(),
                verdict.current(),
                verdict.experiment(),
                verdict.slots(),
                whole.withPoints(
                        whole.points().stream().filter(kept::contains).toList(),
                        Stream.concat(whole.caveats().stream(), Stream.of(caveat))
                                .toList()),
                verdict.figureSlots());
    }

    private static HistorySnapshot withTracks(HistorySnapshot snapshot, int count) {
        History whole = snapshot.history();
        List<History.Track> kept = whole.tracks().subList(0, count);
        return new HistorySnapshot(
                snapshot.id(),
                snapshot.version(),
                snapshot.timeMs(),
                snapshot.current(),
                snapshot.experiment(),
                snapshot.markSlots(),
                snapshot.changeSlots(),
                new History(whole.variant(), whole.revisions(), kept, whole.changes(), whole.notes()));
    }
}

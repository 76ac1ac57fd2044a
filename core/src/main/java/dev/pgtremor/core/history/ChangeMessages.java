package dev.pgtremor.core.history;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.stats.Estimate;
import java.util.List;
import java.util.Set;

/**
 * Describes a change in words, with the names of its revisions.
 *
 * @param varying the parameters that tell the tracks apart
 */
record ChangeMessages(String variant, List<History.Revision> revisions, Set<String> varying, int tracks) {
    /** The moves are the same change as seen on several tracks, the clearest first. It reads as not undone. */
    History.Change change(String id, List<LevelChange> moves, LevelChange.Moment found) {
        LevelChange clearest = moves.get(0);
        return new History.Change(
                id,
                clearest.worse() ? Finding.Kind.REGRESSION : Finding.Kind.IMPROVEMENT,
                clearest.shape(),
                name(clearest.revision()),
                name(clearest.after()),
                name(clearest.by()),
                name(found.revision()),
                clearest.shape() == History.Shape.FAILURE ? null : Estimate.percent(clearest.change()),
                false,
                sentence(clearest, where(clearest.track(), moves.size())) + ".");
    }

    static History.Change undone(History.Change change) {
        return new History.Change(
                change.id(),
                change.kind(),
                change.shape(),
                change.revision(),
                change.after(),
                change.by(),
                change.foundAt(),
                change.changePct(),
                true,
                change.message().replaceFirst("\\.$", "; a later revision undid it."));
    }

    /** The falls are those of several tracks, the largest first. */
    History.Note unproven(List<UnprovenFall> falls) {
        UnprovenFall largest = falls.get(0);
        return new History.Note(
                History.Note.UNPROVEN_FALL,
                variant + " has " + largest.track().metric().describe(Estimate.percent(largest.change()))
                        + " since revision "
                        + name(largest.revision()) + where(largest.track(), falls.size())
                        + "; this is not yet proven, and more runs will tell.");
    }

    History.Note cycle(List<Track.Turns> all) {
        Track.Turns turns = all.get(0);
        return new History.Note(
                "cycle",
                "the level of " + variant + " cycles about every " + turns.period() + " revisions"
                        + where(turns.track(), all.size()) + "; since revision " + name(turns.revision())
                        + " it has taken "
                        + Figures.count(turns.count(), "more turn") + ", and those are not told as changes.");
    }

    History.Note newest(int shown, boolean retired) {
        return new History.Note(
                "newest-revisions",
                retired
                        ? "only the newest " + shown + " revisions are shown, and only the newest "
                                + Timeline.KEPT_REVISIONS
                                + " are looked at; of older ones, the changes that were found in them are kept."
                        : "only the newest " + shown + " of " + Figures.count(revisions.size(), "revision")
                                + " are shown; changes were sought in all of them.");
    }

    private String sentence(LevelChange move, String where) {
        String since = " since revision " + name(move.revision());
        return switch (move.shape()) {
            case FAILURE ->
                "every run of " + variant + " fails" + since + where + "; " + name(move.after())
                        + " was the last to finish";
            case CREEP ->
                variant + " has crept to " + amount(move) + " over "
                        + Figures.count(move.by() - move.after(), "revision") + ", from about " + name(move.revision())
                        + " to " + name(move.by()) + where;
            case STEP ->
                variant + " has " + amount(move) + since + where
                        + (move.by() - move.after() > 1
                                ? "; it began after " + name(move.after()) + " and no later than " + name(move.by())
                                : "; the last one before it is " + name(move.after()));
        };
    }

    private String where(Track first, int count) {
        return tracks == 1
                ? ""
                : ", at " + first.parameters().only(varying::contains)
                        + (count > 1 ? " and " + Figures.count(count - 1, "more point") : "");
    }

    private static String amount(LevelChange move) {
        return move.track().metric().describe(Estimate.percent(move.change()));
    }

    private String name(int revision) {
        return revisions.get(revision).name();
    }
}

package dev.pgtremor.cli.rendering;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.History;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A variant's history as text. */
public final class HistoryText {
    /** The text shows this many of the newest revisions. The JSON has all of them. */
    private static final int SHOWN_REVISIONS = 10;

    private HistoryText() {}

    public static String of(History.Change change) {
        return ComparisonText.wrap(sentence(change), "  ");
    }

    public static String of(History.Note note) {
        return ComparisonText.wrap(sentence(note), "  ");
    }

    public static String sentence(History.Change change) {
        return change.kind().label() + ": " + change.message();
    }

    public static String sentence(History.Note note) {
        return "note: " + note.message();
    }

    public static String of(String experiment, History history) {
        List<History.Revision> revisions = history.revisions();
        Set<String> varying = Parameters.varying(
                history.tracks().stream().map(History.Track::parameters).toList());
        TextTable table = new TextTable("point", "revision", ">runs", ">result", ">level");
        for (History.Track track : history.tracks()) {
            track.marks().stream()
                    .filter(mark -> mark.revision() >= revisions.size() - SHOWN_REVISIONS)
                    .forEach(mark -> table.add(
                            track.parameters()
                                    .only(name -> name.equals("clients") || varying.contains(name))
                                    .toString(),
                            revisions.get(mark.revision()).name(),
                            String.valueOf(mark.runs()),
                            figure(mark.value(), track) + unit(track),
                            figure(mark.level(), track)));
        }
        String references = history.tracks().stream()
                .map(track -> track.parameters().get(History.Track.PAIRED_WITH))
                .filter(Objects::nonNull)
                .distinct()
                .collect(joining(" or "));
        return Figures.printable(experiment + "/" + history.variant()) + ", over "
                + Figures.count(revisions.size(), "revision")
                + (references.isEmpty() ? "" : ", in percent of " + Figures.printable(references)) + ":\n"
                + (history.changes().isEmpty()
                        ? "no change of level was found\n"
                        : history.changes().stream().map(HistoryText::of).collect(joining()))
                + history.notes().stream().map(HistoryText::of).collect(joining())
                + "\n" + table.text();
    }

    /** Percents lie near 100, where three digits would hide a small change. */
    private static String figure(double value, History.Track track) {
        return track.relative() ? Figures.fixed(value, 1) : Figures.rounded(value);
    }

    private static String unit(History.Track track) {
        return track.relative() ? "%" : " " + track.metric().unit();
    }
}

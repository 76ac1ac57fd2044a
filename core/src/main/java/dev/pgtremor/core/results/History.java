package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Parameters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One variant's runs over its revisions. This is also the JSON of the history command.
 *
 * @param revisions the newest, in the order in which they first ran
 * @param changes all that were ever found and still stand, oldest first
 * @param notes what a reader should know, although it is no finding
 */
public record History(
        String variant, List<Revision> revisions, List<Track> tracks, List<Change> changes, List<Note> notes) {
    public History {
        requireNonNull(variant, "variant is missing");
        revisions = List.copyOf(revisions);
        tracks = List.copyOf(tracks);
        changes = List.copyOf(changes);
        notes = List.copyOf(requireNonNullElse(notes, List.of()));
    }

    public History(String variant, List<Revision> revisions, List<Track> tracks, List<Change> changes) {
        this(variant, revisions, tracks, changes, List.of());
    }

    /** Its kind is {@code unproven-fall}, {@code cycle} or {@code newest-revisions}. */
    public record Note(String kind, String message) {
        /** The newest revisions are far worse than those before them, but there is not yet the evidence for a change. */
        public static final String UNPROVEN_FALL = "unproven-fall";
    }

    /** One build, with its runs at all points. */
    public record Revision(String name, long startMs, int runs, int failed) {}

    /** One set of parameters over the revisions. */
    public record Track(Parameters parameters, Metric metric, List<Mark> marks) {
        /** The parameter that names the reference. Another reference begins another track. */
        public static final String PAIRED_WITH = "paired_with";

        public Track {
            marks = List.copyOf(marks);
        }

        /** Whether its values are in percent of a reference build's, with which each run was paired. */
        public boolean relative() {
            return parameters.get(PAIRED_WITH) != null;
        }
    }

    /**
     * A revision's result on one track.
     *
     * @param revision its place in the list of revisions
     * @param value the geometric mean of its runs
     * @param level what the revisions around it say that it really is
     */
    public record Mark(int revision, int runs, double value, double level) {}

    /** How a change came about. */
    public enum Shape implements Labelled {
        STEP,
        CREEP,
        /** Runs that used to finish no longer do. */
        FAILURE
    }

    /**
     * A change of level.
     *
     * @param id that of its finding
     * @param revision where it most likely began
     * @param after the last revision that is surely from before it
     * @param by the first revision that surely has all of it
     * @param foundAt the revision whose run brought it to light
     * @param changePct at the point where it is clearest; null for a failure
     * @param undone a later change took most of it back
     */
    public record Change(
            String id,
            Finding.Kind kind,
            Shape shape,
            String revision,
            String after,
            String by,
            String foundAt,
            @Nullable Double changePct,
            boolean undone,
            String message) {}

    /** The number of marks on all tracks. */
    public int countMarks() {
        return tracks.stream().mapToInt(track -> track.marks().size()).sum();
    }
}

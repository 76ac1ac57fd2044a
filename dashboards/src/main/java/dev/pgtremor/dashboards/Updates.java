package dev.pgtremor.dashboards;

import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Answers the page's polls with what has changed since its last one.
 *
 * <p>The page polls because a browser opens only six connections to one host, so a stream for each tab would leave none for
 * a seventh. All that the server needs to know of a tab is in the cursor that the tab sends back.
 */
final class Updates {
    /** This server's name, the board's latest change, whether all runs had been read, and the version of the picture. */
    private static final Pattern CURSOR = Pattern.compile("([0-9a-f-]+)_(\\d{1,18})_(true|false)_(\\d{1,18})");

    private final String server = UUID.randomUUID().toString();
    private final Board board;
    private final OpenRuns openRuns;
    private final Predicate<String> archived;

    /**
     * One answer.
     *
     * @param reset the runs are all there are, as for a new tab or after a restart
     * @param loaded all runs have been read, so one that is not listed does not exist
     * @param conclusions an overview without its runs; null if it is unchanged
     * @param picture null if it is unchanged, or not ready
     */
    record Update(
            String cursor,
            boolean reset,
            boolean loaded,
            List<Overview.Row> runs,
            List<String> removed,
            @Nullable Overview conclusions,
            RunView.@Nullable Picture picture) {}

    Updates(Board board, OpenRuns openRuns, Predicate<String> archived) {
        this.board = board;
        this.openRuns = openRuns;
        this.archived = archived;
    }

    /** A cursor that this server did not give out gets everything. {@code run} is the one that the tab shows. */
    Update since(String cursor, @Nullable String run, boolean loaded) {
        Matcher known = CURSOR.matcher(cursor);
        boolean reset = !known.matches() || !known.group(1).equals(server);
        long change = reset ? 0 : Long.parseLong(known.group(2));
        Board.Changes changes = board.runsSince(change);
        boolean conclude =
                reset || (loaded && !Boolean.parseBoolean(known.group(3))) || board.conclusionsChangedSince(change);
        OpenRuns.Latest latest = run != null && (board.has(run) || archived.test(run))
                ? openRuns.latest(run, reset ? 0 : Long.parseLong(known.group(4)))
                : OpenRuns.Latest.NONE;
        return new Update(
                server + "_" + changes.upTo() + "_" + loaded + "_" + latest.version(),
                reset,
                loaded,
                changes.runs(),
                changes.removed(),
                conclude ? board.overview(List.of(), loaded) : null,
                latest.picture());
    }
}

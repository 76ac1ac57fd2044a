package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.ServerLog;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The latest entries of the server's log, to be quoted beside the episodes that they fall into. */
final class RecentLog {
    private static final int KEPT = 40;
    /** A finding quotes no more lines, and the archive has the rest. */
    private static final int MOST_QUOTED = 8;

    private static final int LONGEST_LINE = 600;
    private static final Pattern FIGURES = Pattern.compile("\\d[\\d., ]*");

    /** An entry, with the epoch times at which what it tells of began and was logged. */
    record Line(long fromMs, long toMs, String text) {
        boolean fallsInto(long episodeFromMs, long episodeToMs) {
            return fromMs < episodeToMs && toMs >= episodeFromMs;
        }
    }

    private final List<Line> lines = new ArrayList<>();

    /** A spread checkpoint lasts for minutes, so an entry of that kind counts only at the time at which it was logged. */
    void add(long timeMs, ServerLog entry) {
        double durationMs = entry.kind() == ServerLog.Kind.CHECKPOINT ? 0 : requireNonNullElse(entry.durationMs(), 0.0);
        String text = entry.line();
        if (text.codePointCount(0, text.length()) > LONGEST_LINE) {
            text = text.substring(0, text.offsetByCodePoints(0, LONGEST_LINE)) + "…";
        }
        lines.add(new Line(timeMs - Math.round(Math.max(0, Math.min(durationMs, (double) timeMs))), timeMs, text));
        lines.subList(0, Math.max(0, lines.size() - KEPT)).clear();
    }

    /** What an episode has quoted so far, and the further lines that fall into it. Of like lines, the first stands for all. */
    List<String> quoted(List<String> soFar, long fromMs, long toMs) {
        List<String> quoted = soFar;
        for (Line line : lines) {
            if (quoted.size() < MOST_QUOTED
                    && line.fallsInto(fromMs, toMs)
                    && !quoted.contains(line.text())
                    && quoted.stream().map(RecentLog::wording).noneMatch(wording(line.text())::equals)) {
                quoted = new ArrayList<>(quoted);
                quoted.add(line.text());
            }
        }
        return List.copyOf(quoted);
    }

    /** Each backend in a queue logs the same words with other figures. */
    private static String wording(String text) {
        return FIGURES.matcher(text).replaceAll("#");
    }

    List<Line> state() {
        return List.copyOf(lines);
    }

    void restore(List<Line> state) {
        lines.addAll(state);
    }
}

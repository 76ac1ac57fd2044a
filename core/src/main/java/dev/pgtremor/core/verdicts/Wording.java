package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.results.Figure;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How an explanation puts a change into words. */
enum Wording {
    IN_UNITS,
    /** For several points, since a mean of microseconds across client counts is true of none of them. */
    IN_PERCENT;

    /** A larger change began from next to nothing, and its percentage is noise. */
    private static final double MOST_PCT = 1e4;

    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry(Usage.SERVER_CPU, "server CPU"),
            Map.entry(Usage.CLIENT_CPU, "client CPU"),
            Map.entry(LatencyParts.SERVER_RUNNING, "running time in the server"),
            Map.entry(Usage.RUN_QUEUE, "waiting for a CPU"),
            Map.entry(Usage.BACKGROUND_CPU, "CPU in the server's background"),
            Map.entry(Usage.WAL_BYTES, "bytes of WAL"),
            Map.entry(Usage.WAL_FPI, "full-page images"),
            Map.entry(Usage.WAL_RECORDS, "WAL records"),
            Map.entry(Usage.WAL_SYNCS, "WAL syncs"),
            Map.entry(Usage.IO_WRITES, "writes"),
            Map.entry(Usage.SLRU_READS, "SLRU reads"));

    /** Such as "6.77 µs more", "12 fewer" or "7.3% more". */
    String moreOrLess(Figure figure) {
        boolean time = figure.unit().equals(Figure.MICROSECONDS);
        String direction = figure.change() > 0 ? "more" : time ? "less" : "fewer";
        double size = Math.abs(figure.change());
        if (this == IN_UNITS) {
            return (time ? Figures.microseconds(size) : Figures.rounded(size)) + " " + direction;
        }
        return percent(figure).map(pct -> pct.substring(1) + " ").orElse("far ") + direction;
    }

    /** Such as "6.77 µs more" or "7.3% more time". */
    String time(Figure figure) {
        return moreOrLess(figure) + (this == IN_UNITS ? "" : " time");
    }

    /** Such as "9 more bytes of WAL (+3.0%)" or "3.0% more bytes of WAL". */
    String work(Figure figure) {
        return moreOrLess(figure) + " " + name(figure)
                + percent(figure)
                        .filter(pct -> this == IN_UNITS)
                        .map(pct -> " (" + pct + ")")
                        .orElse("");
    }

    static String name(Figure cost) {
        return NAMES.getOrDefault(
                cost.name(),
                cost.part() ? "waiting on " + cost.name() : cost.name().replace('_', ' '));
    }

    static String listed(List<String> items) {
        return items.size() < 2
                ? String.join("", items)
                : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.get(items.size() - 1);
    }

    private static Optional<String> percent(Figure figure) {
        return Optional.ofNullable(figure.changePct())
                .filter(pct -> pct < MOST_PCT)
                .map(Figures::signedPct);
    }
}

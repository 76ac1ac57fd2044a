package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

/**
 * A series as the fluctuation job has it.
 *
 * @param current false once it has no runs left
 */
public record SeriesSnapshot(
        String id, long version, long timeMs, boolean current, String experiment, SeriesSummary series)
        implements Conclusion {
    public SeriesSnapshot {
        requireNonNull(id, "id is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(series, "series is missing");
    }

    @Override
    public SeriesSnapshot stamped(long version, long timeMs) {
        return new SeriesSnapshot(id, version, timeMs, current, experiment, series);
    }

    @Override
    public SeriesSnapshot withdrawn() {
        return new SeriesSnapshot(id, version, timeMs, false, experiment, series);
    }
}

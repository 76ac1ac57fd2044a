package dev.pgtremor.core.results;

/** A snapshot that the analysis draws, and may take back. */
public sealed interface Conclusion extends Snapshot permits Finding, HistorySnapshot, SeriesSnapshot, VerdictSnapshot {
    /** When it was first drawn. It never changes. */
    long timeMs();

    /** The same, under another version and time. */
    Conclusion stamped(long version, long timeMs);

    /** The same, but no longer holding. */
    Conclusion withdrawn();
}

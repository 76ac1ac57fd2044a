package dev.pgtremor.core.course;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.detection.Detection;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.results.Finding;
import java.util.Optional;

/** A finding of which a run has at most one of each kind. */
public record Remark(Finding.Kind kind, boolean open, double fromS, double toS, String message) implements Detection {
    /** Beyond this, it matters whether connecting is counted. */
    public static final double CONNECT_GAP = 1.05;

    public static Optional<Remark> connectTime(Summary summary) {
        Double without = summary.tps();
        Double with = summary.tpsWithConnecting();
        if (without == null || with == null || with == 0 || without <= CONNECT_GAP * with) {
            return Optional.empty();
        }
        double transactions = requireNonNullElse(summary.transactions(), 0L);
        double connectS = Figures.thousandths(transactions / with - transactions / without);
        return Optional.of(new Remark(
                Finding.Kind.CONNECT_TIME,
                false,
                0,
                Math.max(0.001, connectS),
                Figures.rounded(without) + " tps without the time to connect, and " + Figures.rounded(with)
                        + " with it (" + Figures.signedPct(100 * (with / without - 1))
                        + "); run longer, and compare like with like"));
    }
}

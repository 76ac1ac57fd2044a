package dev.pgtremor.core.recurrence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.spikes.Episode;
import dev.pgtremor.core.spikes.Loss;
import org.jspecify.annotations.Nullable;

/**
 * What a pattern remembers of an episode.
 *
 * @param size of a brief episode, the seconds that it held the clients up; of a fall, the share of throughput that it took
 * @param lostS what it cost, in seconds of the usual throughput
 * @param paused one pause explains it
 */
record Part(
        String id,
        Finding.Kind kind,
        boolean open,
        double fromS,
        double toS,
        @Nullable String cause,
        double size,
        double lostS,
        boolean paused) {
    private static final String UNKNOWN = "unknown";

    static Part of(Finding finding, Episode episode) {
        Loss loss = requireNonNullElse(episode.loss(), new Loss(1, 1, 0));
        double heldS = Math.max(episode.stalledS(), requireNonNullElse(episode.pauseMs(), 0L) / 1000.0);
        double size;
        if (isFall(finding.kind())) {
            size = Math.max(0, 1 - loss.lowestTps() / loss.usualTps());
        } else if (heldS > 0) {
            size = heldS;
        } else {
            // Under a rate limit a slow stretch loses nothing.
            size = loss.seconds() > 0 ? loss.seconds() : (episode.toS() - episode.fromS()) / 2;
        }
        return new Part(
                finding.id(),
                finding.kind(),
                finding.state() == Finding.State.OPEN,
                requireNonNull(finding.fromS()),
                requireNonNull(finding.toS()),
                finding.cause(),
                size,
                loss.seconds(),
                episode.pauseMs() != null);
    }

    /** A fall lasts. Spikes and stalls are brief. */
    static boolean isFall(Finding.Kind kind) {
        return kind == Finding.Kind.SHIFT || kind == Finding.Kind.SAG;
    }

    boolean fall() {
        return isFall(kind);
    }

    @Nullable
    String knownCause() {
        return UNKNOWN.equals(cause) ? null : cause;
    }

    /** Whether it could have this cause, which is null for none in particular. */
    boolean fits(@Nullable String common) {
        return knownCause() == null || knownCause().equals(common);
    }
}

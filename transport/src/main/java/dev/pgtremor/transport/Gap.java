package dev.pgtremor.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import java.util.Optional;

/**
 * The spike job's report that some of a run's events never reached it. It travels as a {@link Rejection}, and asks the
 * home that has the run's archive to send the run again.
 *
 * @param epoch that of the events which are incomplete
 * @param expectedSeq the sequence number of the first missing event
 */
public record Gap(String run, long epoch, long expectedSeq) {
    private static final String REASON = "gap: ";

    public Gap {
        requireNonNull(run, "run is missing");
    }

    /** {@code origin} names the record at which the gap showed, or else the job. */
    public Rejection asRejection(String origin) {
        return new Rejection(
                origin,
                REASON + "event " + expectedSeq + " of run " + run + " is missing",
                new String(Codec.encode(this), UTF_8));
    }

    /** The gap that a rejection reports, if it reports one. */
    public static Optional<Gap> in(Rejection rejection) {
        try {
            return rejection.reason().startsWith(REASON)
                    ? Optional.of(Codec.decode(rejection.content().getBytes(UTF_8), Gap.class))
                    : Optional.empty();
        } catch (UnreadableException noGap) {
            return Optional.empty();
        }
    }
}

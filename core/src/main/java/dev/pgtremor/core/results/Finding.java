package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.profiles.Riser;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something noticed. The id and the time come from where the episode began, and stay when its kind changes.
 *
 * @param fromS seconds since the run began
 * @param pauseMs set where one pause of all clients explains the episode
 * @param partOf the id of the {@code recurring} finding that tells of this one and its like
 * @param count of a {@code recurring} finding, its episodes
 * @param periodS of a {@code recurring} finding, the typical distance between them
 * @param lostPct of a {@code recurring} finding, the share of the run's transactions that they cost
 * @param partKinds of a {@code recurring} finding, their kinds
 * @param log the lines of the server's log that fall into the episode
 * @param functions those of the server that took more CPU time in the episode than before it, where the run was profiled
 */
public record Finding(
        String id,
        long version,
        State state,
        Kind kind,
        String experiment,
        String variant,
        @Nullable String run,
        long timeMs,
        @Nullable Long endMs,
        @Nullable Double fromS,
        @Nullable Double toS,
        @Nullable Long pauseMs,
        @Nullable String cause,
        String message,
        @Nullable String partOf,
        @Nullable Long count,
        @Nullable Double periodS,
        @Nullable Double lostPct,
        @Nullable List<Kind> partKinds,
        @Nullable Culprit culprit,
        @Nullable List<String> log,
        @Nullable List<Riser> functions)
        implements Conclusion {
    public enum State implements Labelled {
        OPEN,
        CLOSED
    }

    public enum Kind implements Labelled {
        SPIKE,
        STALL,
        SHIFT,
        DRIFT,
        WARM_UP,
        CLIENTS_LOST,
        CONNECT_TIME,
        CHECKPOINT,
        FLUCTUATION,
        OUTLIER_RUN,
        REGRESSION,
        IMPROVEMENT,
        RUNNING_SLOW,
        COLLAPSE,
        SAG,
        RECURRING,
        BEHIND_RATE,
        OLD_SNAPSHOT,
        BUSY_HOST,
        CLIENT_BOUND;

        /** Whether it is a stretch of one run, and not a conclusion from several. */
        public boolean withinRun() {
            return switch (this) {
                case SPIKE, STALL, SHIFT, DRIFT, WARM_UP, CLIENTS_LOST, CONNECT_TIME, CHECKPOINT -> true;
                case SAG, RECURRING, BEHIND_RATE, OLD_SNAPSHOT, BUSY_HOST, CLIENT_BOUND -> true;
                default -> false;
            };
        }

        /** Fails with the list of kinds, after saying where the word stood. */
        public static Kind named(String label, String origin) {
            return Stream.of(values())
                    .filter(kind -> kind.label().equalsIgnoreCase(label.strip()))
                    .findFirst()
                    .orElseThrow(() -> Failure.badInput(
                            origin + ": '" + Figures.printable(label) + "' is no kind of finding; the kinds are "
                                    + Stream.of(values()).map(Kind::label).collect(joining(", "))));
        }
    }

    public Finding {
        requireNonNull(id, "id is missing");
        requireNonNull(state, "state is missing");
        requireNonNull(kind, "kind is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(variant, "variant is missing");
        requireNonNull(message, "message is missing");
    }

    /** A finding that is neither {@code recurring} nor a part of one. */
    public Finding(
            String id,
            long version,
            State state,
            Kind kind,
            String experiment,
            String variant,
            @Nullable String run,
            long timeMs,
            @Nullable Long endMs,
            @Nullable Double fromS,
            @Nullable Double toS,
            @Nullable Long pauseMs,
            @Nullable String cause,
            String message) {
        this(
                id,
                version,
                state,
                kind,
                experiment,
                variant,
                run,
                timeMs,
                endMs,
                fromS,
                toS,
                pauseMs,
                cause,
                message,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    /** An open finding that has no version or time yet. */
    public static Finding acrossRuns(
            String id, Kind kind, String experiment, String variant, @Nullable String run, String message) {
        return new Finding(id, 0, State.OPEN, kind, experiment, variant, run, 0, null, null, null, null, null, message);
    }

    @Override
    public Finding stamped(long version, long timeMs) {
        return with(version, state, timeMs, partOf, culprit, log);
    }

    @Override
    public Finding withdrawn() {
        return with(version, State.CLOSED, timeMs, partOf, culprit, log);
    }

    public Finding asPartOf(@Nullable String whole) {
        return with(version, state, timeMs, whole, culprit, log);
    }

    public Finding withEvidence(@Nullable Culprit who, List<String> lines) {
        return with(version, state, timeMs, partOf, who, lines.isEmpty() ? null : List.copyOf(lines));
    }

    /** Names them in the message too. */
    public Finding withFunctions(List<Riser> risers) {
        return risers.isEmpty()
                ? this
                : with(
                        version,
                        state,
                        timeMs,
                        message + "; " + Riser.describe(risers),
                        partOf,
                        culprit,
                        log,
                        List.copyOf(risers));
    }

    /**
     * Whether someone who asked for these kinds means this finding. Lists of kinds that were written before {@code sag} and
     * {@code recurring} keep their meaning: a sag is also a shift, and a recurring finding is also of its parts' kinds.
     */
    public boolean matches(Collection<Kind> kinds) {
        return Stream.concat(Stream.of(kind), Stream.ofNullable(partKinds).flatMap(List::stream))
                .anyMatch(own -> kinds.contains(own) || (own == Kind.SAG && kinds.contains(Kind.SHIFT)));
    }

    private Finding with(
            long version,
            State state,
            long timeMs,
            @Nullable String partOf,
            @Nullable Culprit culprit,
            @Nullable List<String> log) {
        return with(version, state, timeMs, message, partOf, culprit, log, functions);
    }

    private Finding with(
            long version,
            State state,
            long timeMs,
            String message,
            @Nullable String partOf,
            @Nullable Culprit culprit,
            @Nullable List<String> log,
            @Nullable List<Riser> functions) {
        return new Finding(
                id,
                version,
                state,
                kind,
                experiment,
                variant,
                run,
                timeMs,
                endMs,
                fromS,
                toS,
                pauseMs,
                cause,
                message,
                partOf,
                count,
                periodS,
                lostPct,
                partKinds,
                culprit,
                log,
                functions);
    }

    /** One line for a person, such as "spike at 31-32 s: paused 505 ms; ...". */
    public String describe() {
        String when = fromS == null || toS == null ? "" : " at " + seconds(fromS) + "-" + seconds(toS) + " s";
        return kind.label() + when + ": " + Figures.printable(message)
                + (cause == null || cause.equals("unknown") ? "" : " (likely cause: " + Figures.printable(cause) + ")");
    }

    /** The lines that stand under {@link #describe}: the culprit's query, if it was recorded, and the server's log. */
    public List<String> quotations() {
        Stream<String> query = Stream.ofNullable(culprit == null ? null : culprit.query())
                .map(text -> "query: " + text.strip().replaceAll("\\s+", " "));
        return Stream.concat(query, Stream.ofNullable(log).flatMap(List::stream))
                .map(Figures::printable)
                .toList();
    }

    private static String seconds(double value) {
        return Figures.fixed(value, 1).replace(".0", "");
    }
}

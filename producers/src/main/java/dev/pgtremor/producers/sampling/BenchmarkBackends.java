package dev.pgtremor.producers.sampling;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells the benchmark's backends from other sessions. They are those of one database, role and application name: the ones
 * that have lately run the most statements, among those with the benchmark's application name if that is known.
 */
final class BenchmarkBackends {
    /** A look counts half as much after a minute or so, which lets an agent follow one benchmark after another. */
    private static final double MEMORY = 0.999;
    /** With a connection for each transaction, many a look finds none. */
    private static final int LOOKS_UNTIL_GONE = 30;
    /** Nothing is known about a hidden session's work, so it counts for far less than one that is seen working. */
    private static final double HIDDEN_WEIGHT = 0.01;
    /** Clients that connect once have all arrived when the last has been there for so long. */
    private static final double SETTLED_MS = 1000;

    private static final class Candidate {
        double score;
        int missed;
    }

    private final Subject subject;
    private final Map<SessionGroup.Identity, Candidate> candidates = new HashMap<>();
    private SessionGroup.@Nullable Identity chosen;
    private @Nullable Instant lateAfter;

    BenchmarkBackends(Subject subject) {
        this.subject = subject;
    }

    /** A session that connects after this is another program's, even if it bears the same name. Null until then. */
    @Nullable
    Instant lateAfter() {
        return lateAfter;
    }

    boolean found() {
        return chosen != null;
    }

    boolean include(SessionGroup.Identity identity, boolean late) {
        return identity.equals(chosen) && !(late && lateAfter != null);
    }

    void update(List<SessionGroup> look) {
        for (Candidate candidate : candidates.values()) {
            candidate.score *= MEMORY;
            candidate.missed++;
        }
        for (SessionGroup group : look) {
            // A pooler may add the client's address to its name.
            if (group.client()
                    && group.identity().application().startsWith(requireNonNullElse(subject.application, ""))) {
                Candidate candidate = candidates.computeIfAbsent(group.identity(), absent -> new Candidate());
                candidate.missed = 0;
                candidate.score += group.hidden()
                        ? HIDDEN_WEIGHT * group.count()
                        : Math.max(group.turning(), group.youngestMs() < Sampler.GLANCE.toMillis() ? 1 : 0);
            }
        }
        candidates.values().removeIf(candidate -> candidate.missed > LOOKS_UNTIL_GONE);
        SessionGroup.Identity leader = candidates.entrySet().stream()
                .filter(entry -> entry.getValue().score > 0 || subject.application != null)
                .max(Comparator.comparingDouble(entry -> entry.getValue().score))
                .map(Map.Entry::getKey)
                .orElse(null);
        if (!Objects.equals(leader, chosen)) {
            lateAfter = null;
        }
        chosen = leader;
        if (subject.clients > 0) {
            noteArrivals(look);
        }
    }

    private void noteArrivals(List<SessionGroup> look) {
        int count = 0;
        double newestMs = 0;
        boolean settled = true;
        for (SessionGroup group : look) {
            if (group.client() && include(group.identity(), group.late())) {
                count += group.count();
                newestMs = Math.max(newestMs, group.newestMs());
                settled &= !group.hidden() && group.youngestMs() >= SETTLED_MS;
            }
        }
        if (2 * count < subject.clients) {
            lateAfter = null;
        } else if (lateAfter == null && settled && count >= subject.clients) {
            lateAfter = Instant.ofEpochMilli((long) newestMs + 1);
        }
    }
}

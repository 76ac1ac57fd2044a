package dev.pgtremor.core.causes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Shares an episode's lost time out among the evidence, and names what accounts for enough of it.
 *
 * <p>A standstill that was seen takes its time first, and contention shares what is left. Symptoms count only where these
 * leave the episode unexplained: a backend that is starved of CPU holds its locks, and the others queue up.
 */
final class Attribution {
    /** Looks come every 100 ms, so they may see little more than this share of a short pause. */
    private static final double ENOUGH = 0.35;
    /** Two causes together, or a symptom, must account for this share. */
    static final double MOST = 0.5;
    /** A standstill is measured, so it is named beside another cause from this share on. */
    private static final double SECOND_STANDSTILL = 0.08;
    /** Contention is estimated, and needs more. */
    private static final double SECOND_CONTENTION = 0.28;
    /** So much of a standstill may fall between the looks, and is left to no other cause. */
    private static final double UNSEEN_S = 0.15;
    /** Evidence that accounts for less is not worth a reader's time. */
    private static final double WORTH_TELLING = 0.15;

    private record Part(Evidence evidence, double share) {}

    private Attribution() {}

    static Blame blame(List<Evidence> found, double lostS, boolean better) {
        List<Part> parts = new ArrayList<>();
        double stoodS = share(found, Evidence.Basis.STANDSTILL, lostS, lostS, parts);
        double leftS = lostS - stoodS - (stoodS >= ENOUGH * lostS ? UNSEEN_S : 0);
        share(found, Evidence.Basis.CONTENTION, leftS, lostS, parts);
        parts.sort(Comparator.comparingDouble(part -> -part.share()));
        String lead = better ? "it recovered; before, against now, " : "";
        if (!parts.isEmpty()) {
            Part first = parts.get(0);
            Part second = parts.stream()
                    .filter(part ->
                            !part.evidence().cause().equals(first.evidence().cause()) && standsBeside(part))
                    .findFirst()
                    .orElse(null);
            if (Math.max(first.share(), first.evidence().explainedS() / lostS) >= ENOUGH
                    || (second != null && first.share() + second.share() >= MOST)) {
                return named(lead, first.evidence(), second == null ? null : second.evidence());
            }
        }
        return weightiest(found, evidence -> evidence.basis() == Evidence.Basis.SYMPTOM, MOST * lostS)
                .map(symptom -> named(lead, symptom, null))
                .or(() -> weightiest(found, evidence -> true, WORTH_TELLING * lostS)
                        .filter(seen -> !better)
                        .map(seen -> new Blame(
                                Blame.UNKNOWN.cause(),
                                "nothing that was sampled explains it, but "
                                        + seen.words().get())))
                .orElse(Blame.UNKNOWN);
    }

    /** Hands out at most so much time to the evidence of one basis, in proportion, and returns how much that was. */
    private static double share(
            List<Evidence> found, Evidence.Basis basis, double availableS, double lostS, List<Part> parts) {
        double claimedS = 0;
        for (Evidence evidence : found) {
            claimedS += evidence.basis() == basis ? evidence.explainedS() : 0;
        }
        double givenS = Math.min(claimedS, Math.max(0, availableS));
        for (Evidence evidence : found) {
            if (evidence.basis() == basis && givenS > 0) {
                parts.add(new Part(evidence, evidence.explainedS() / claimedS * givenS / lostS));
            }
        }
        return givenS;
    }

    private static boolean standsBeside(Part part) {
        return part.share()
                >= (part.evidence().basis() == Evidence.Basis.STANDSTILL ? SECOND_STANDSTILL : SECOND_CONTENTION);
    }

    private static Optional<Evidence> weightiest(List<Evidence> found, Predicate<Evidence> which, double leastS) {
        return found.stream()
                .filter(evidence -> which.test(evidence) && evidence.explainedS() >= leastS)
                .max(Comparator.comparingDouble(Evidence::explainedS));
    }

    /** The culprit is that of the finding's cause, or of the second if the first has none. */
    private static Blame named(String lead, Evidence first, @Nullable Evidence second) {
        return new Blame(
                first.cause(),
                lead
                        + first.words().get()
                        + (second == null
                                ? ""
                                : "; also " + second.cause() + ": "
                                        + second.words().get()),
                first.culprit() != null || second == null ? first.culprit() : second.culprit());
    }
}

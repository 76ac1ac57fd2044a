package dev.pgtremor.core.recurrence;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.spikes.Episode;
import dev.pgtremor.core.spikes.Loss;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts one run's episodes into patterns, in bounded space.
 *
 * <p>Brief episodes and lasting falls make separate patterns, and so do episodes with different known causes. When a
 * pattern forms, the episodes that made it are reported again as its parts. Each new version of an episode is sorted anew,
 * so one that grows far worse than its pattern, or gets another cause, leaves it.
 */
public final class Recurrences {
    /** A reader can take in a few findings one by one. */
    private static final int FEWEST_BRIEF = 4;
    /** Three teeth make a saw. */
    private static final int FEWEST_FALLS = 3;
    /** Episodes that are further apart than this do not keep coming. Checkpoints may be an hour apart. */
    private static final double BRIEF_WITHIN_S = 3600;

    private static final double FALLS_WITHIN_S = 3 * 3600;
    private static final int MOST_LOOSE = 32;
    private static final int MOST_PATTERNS = 32;
    /** An interval this close to the earlier level has lost nothing: noise would otherwise add up to a loss. */
    private static final double AT_THE_LEVEL = 0.95;

    /** An episode that is in no pattern, with the run's shortfall before it. */
    record Loose(Finding finding, Part part, boolean better, double shortfallS) {}

    public record State(
            List<Loose> loose, List<Pattern.State> patterns, double levelTps, double shortfallS, Swings.State swings) {}

    /** The findings whose {@code part_of} is now settled, and the patterns that have changed. */
    public record Sorted(List<Finding> findings, List<Recurrence> patterns) {}

    private final String run;
    private final List<Loose> loose = new ArrayList<>();
    private final List<Pattern> patterns = new ArrayList<>();
    private Swings swings = new Swings();
    /** The throughput before the latest fall. */
    private double levelTps;
    /** How far the run has stayed below that since its first fall, in seconds of that throughput. */
    private double shortfallS;

    public Recurrences(String run) {
        this.run = run;
    }

    /** Takes the next interval, and returns the patterns that it changed. */
    public List<Recurrence> accept(Interval interval) {
        if (interval.tps() < AT_THE_LEVEL * levelTps && !interval.rateLimited()) {
            shortfallS += interval.spanS() * (1 - interval.tps() / levelTps);
        }
        List<Recurrence> changed = new ArrayList<>(0);
        for (Pattern pattern : patterns) {
            if (pattern.endIfOver(interval.toS(), shortfallS)) {
                changed.add(pattern.describe(false, interval.toS(), shortfallS));
            }
        }
        swings.accept(interval).ifPresent(changed::add);
        return changed;
    }

    /** Takes a new version of an episode's finding. */
    public Sorted sort(Finding finding, Episode episode, double elapsedS) {
        Part part = Part.of(finding, episode);
        swings.explain(part.fromS(), part.toS());
        Set<Pattern> changed = new LinkedHashSet<>();
        patterns.stream().filter(pattern -> pattern.remove(part.id())).forEach(changed::add);
        Loose before = loose.stream()
                .filter(one -> one.part().id().equals(part.id()))
                .findFirst()
                .orElse(null);
        loose.remove(before);
        boolean known = !changed.isEmpty() || (before != null && before.part().fall());
        double shortfallBeforeS = before != null && known ? before.shortfallS() : shortfallS;
        Loss loss = episode.loss();
        if (part.fall() && !episode.better() && !known && loss != null) {
            shortfallS += levelTps == 0 ? loss.seconds() : 0;
            levelTps = loss.usualTps();
        }

        List<Finding> findings = new ArrayList<>();
        Pattern home = patterns.stream()
                .filter(pattern -> episode.better() ? recovers(pattern) : pattern.takes(part))
                .reduce((earlier, later) -> later)
                .orElse(null);
        if (home == null) {
            Loose alone = new Loose(finding, part, episode.better(), shortfallBeforeS);
            loose.add(alone);
            loose.subList(0, Math.max(0, loose.size() - MOST_LOOSE)).clear();
            home = form(alone, findings);
            if (findings.stream().noneMatch(one -> one.id().equals(part.id()))) {
                findings.add(finding);
            }
        } else {
            join(home, part, episode.better());
            findings.add(finding.asPartOf(idOf(home)));
        }
        // A pattern is told again when a part begins or ends, and not for each of the part's intervals.
        if (home != null && !changed.add(home) && part.open()) {
            changed.remove(home);
        }
        return new Sorted(
                findings,
                changed.stream()
                        .map(pattern -> pattern.describe(true, elapsedS, shortfallS))
                        .toList());
    }

    /** Every pattern, as it stands if the run ends here. Changes nothing. */
    public List<Recurrence> ending(double elapsedS) {
        return Stream.concat(
                        patterns.stream().map(pattern -> pattern.describe(false, elapsedS, shortfallS)),
                        swings.ending(elapsedS).stream())
                .toList();
    }

    /** A step up between falls is their recovery. It is a part of the pattern, but is not counted. */
    private static boolean recovers(Pattern pattern) {
        return pattern.open() && pattern.key.falls();
    }

    private static void join(Pattern pattern, Part part, boolean better) {
        if (!better) {
            pattern.add(part);
        }
    }

    /** Makes a pattern if the newest loose episode has enough like it, and adds its parts' findings to the list. */
    private @Nullable Pattern form(Loose newest, List<Finding> findings) {
        Part part = newest.part();
        // The size of a brief episode is known only when it ends.
        if (newest.better() || (part.open() && !part.fall())) {
            return null;
        }
        double sinceS = part.fromS() - (part.fall() ? FALLS_WITHIN_S : BRIEF_WITHIN_S);
        List<Part> family = loose.stream()
                .filter(one -> !one.better()
                        && one.part().fall() == part.fall()
                        && one.part().fromS() >= sinceS)
                .map(Loose::part)
                .toList();
        String cause = family.stream()
                .map(Part::knownCause)
                .filter(Objects::nonNull)
                .reduce((a, b) -> b)
                .orElse(null);
        List<Part> like = family.stream().filter(one -> one.fits(cause)).toList();
        if (!part.fall()) {
            double typical = Pattern.typicalSize(like);
            like = like.stream()
                    .filter(one -> one.size() <= Pattern.FAR_WORSE * typical)
                    .toList();
            if (like.stream()
                            .filter(one -> one.size() >= typical / Pattern.FAR_WORSE)
                            .count()
                    < FEWEST_BRIEF) {
                return null;
            }
        } else if (like.size() < FEWEST_FALLS) {
            return null;
        }
        return gather(like, cause, findings);
    }

    private Pattern gather(List<Part> like, @Nullable String cause, List<Finding> findings) {
        Loose first = loose.stream()
                .filter(one -> like.contains(one.part()))
                .min(Comparator.comparingDouble(one -> one.part().fromS()))
                .orElseThrow();
        boolean falls = first.part().fall();
        double fromS = first.part().fromS();
        String name = (falls ? "recurring.falls." : "recurring.spikes.") + Math.round(fromS * 1000);
        Pattern pattern = new Pattern(new Pattern.Key(name, falls, cause, fromS, first.shortfallS()));
        List<Loose> members = loose.stream()
                .filter(one -> like.contains(one.part())
                        || (falls && one.better() && one.part().fromS() > fromS))
                .toList();
        for (Loose member : members) {
            join(pattern, member.part(), member.better());
            findings.add(member.finding().asPartOf(idOf(pattern)));
        }
        loose.removeAll(members);
        patterns.add(pattern);
        if (patterns.size() > MOST_PATTERNS) {
            patterns.remove(
                    patterns.stream().filter(one -> !one.open()).findFirst().orElse(patterns.get(0)));
        }
        return pattern;
    }

    private String idOf(Pattern pattern) {
        return run + "." + pattern.key.name();
    }

    public State state() {
        return new State(
                List.copyOf(loose),
                patterns.stream().map(Pattern::state).toList(),
                levelTps,
                shortfallS,
                swings.state());
    }

    public void restore(State state) {
        loose.addAll(state.loose());
        state.patterns().forEach(pattern -> patterns.add(new Pattern(pattern)));
        levelTps = state.levelTps();
        shortfallS = state.shortfallS();
        swings = new Swings(state.swings());
    }
}

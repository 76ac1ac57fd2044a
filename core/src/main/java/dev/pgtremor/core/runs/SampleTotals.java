package dev.pgtremor.core.runs;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.results.Conditions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sums up the samples of one server or host over a whole run, in bounded space. */
final class SampleTotals {
    /** The fluctuation job stores every run, so it gets only the figures that can explain a slow one. */
    private static final List<String> FIGURES = List.of(
            "checkpoint_running",
            "checkpoint_busy",
            "vacuums_busy",
            "others_working",
            "sessions_per_s",
            "wal_bytes_per_s",
            "cpus",
            "runnable",
            "other_cpu_pct",
            "throttled_pct",
            "client_throttled_pct",
            "client_stopped_pct",
            "server_stopped_pct",
            "pressure_io_pct",
            "pressure_memory_pct");

    private static final List<String> ROLES = List.of(
            Culprit.BLOCKER,
            Culprit.QUERY,
            Culprit.VACUUM,
            Culprit.CONNECTIONS,
            Culprit.STANDBY,
            Culprit.XMIN,
            Culprit.CPU,
            Culprit.IO,
            Culprit.STOPPED);

    record Sum(long count, double sum) {
        Sum plus(Sum other) {
            return new Sum(count + other.count, sum + other.sum);
        }
    }

    /** Boyer and Moore's majority vote. It goes by name, since a script that keeps connecting has a new pid each time. */
    record Vote(Culprit leader, long lead, long samples) {
        Vote plus(Vote next) {
            boolean same = Objects.equals(leader.process(), next.leader.process())
                    && Objects.equals(leader.application(), next.leader.application());
            return lead == 0
                    ? new Vote(next.leader, 1, samples + 1)
                    : new Vote(leader, lead + (same ? 1 : -1), samples + 1);
        }
    }

    record State(long samples, Map<String, Sum> sums, Map<String, Vote> votes) {}

    private final Map<String, Sum> sums = new TreeMap<>();
    private final Map<String, Vote> votes = new TreeMap<>();
    private long samples;

    void add(Map<String, Double> values, @Nullable Map<String, Culprit> culprits) {
        samples++;
        for (String name : FIGURES) {
            Double value = values.get(name);
            if (value != null) {
                sums.merge(name, new Sum(1, value), Sum::plus);
            }
        }

        if (culprits != null) {
            culprits.forEach((role, culprit) -> {
                if (ROLES.contains(role)) {
                    votes.merge(role, new Vote(culprit, 1, 1), Vote::plus);
                }
            });
        }
    }

    boolean isEmpty() {
        return samples == 0;
    }

    void report(Map<String, Double> figures, Map<String, Conditions.Suspect> suspects) {
        sums.forEach((name, sum) -> figures.put(name, Figures.thousandths(sum.sum() / sum.count())));

        votes.forEach((role, vote) -> suspects.put(
                role, new Conditions.Suspect(vote.leader(), Figures.thousandths((double) vote.samples() / samples))));
    }

    State state() {
        return new State(samples, new TreeMap<>(sums), new TreeMap<>(votes));
    }

    void restore(State state) {
        samples = state.samples();

        sums.putAll(state.sums());
        votes.putAll(state.votes());
    }
}

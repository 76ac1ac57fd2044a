package dev.pgtremor.sweep.results;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.schedule.Schedule;
import dev.pgtremor.sweep.schedule.Slot;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a dry run shows. This is also its JSON.
 *
 * @param schedule the runs that are made whatever the results
 * @param seconds about how long those take, without the steps
 * @param mostRuns more than the schedule has, with {@code repeats: auto}
 */
public record SweepPreview(
        String experiment,
        long seed,
        List<Entry> schedule,
        long seconds,
        int mostRuns,
        long mostSeconds,
        List<String> warnings) {
    public record Entry(int block, String variant, Parameters parameters, int repeat) {}

    public static SweepPreview of(Plan plan, List<String> warnings) {
        Schedule schedule = new Schedule(plan);
        List<Slot> slots = schedule.fixedSlots();
        double mostSeconds = schedule.secondsLeft(List.of());
        return new SweepPreview(
                plan.experiment(),
                plan.seed(),
                IntStream.range(0, slots.size())
                        .mapToObj(i -> new Entry(
                                i / (plan.paired() == null ? plan.variants().size() : 2) + 1,
                                slots.get(i).variant(),
                                slots.get(i).point().values(),
                                slots.get(i).repeat()))
                        .toList(),
                Math.round(Math.min(mostSeconds, schedule.fixedRounds() * plan.expectedRoundSeconds())),
                (int) Math.round(mostSeconds
                                / plan.expectedRoundSeconds()
                                * plan.points().size())
                        * plan.runsPerPoint(),
                Math.round(mostSeconds),
                warnings);
    }
}

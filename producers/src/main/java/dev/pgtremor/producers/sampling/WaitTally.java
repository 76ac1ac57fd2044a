package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.WaitSample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sums up the wait events of some backends over the looks of one sample. */
final class WaitTally {
    private final Map<String, Integer> look = new HashMap<>();
    private final Map<String, Double> sums = new HashMap<>();
    private final Map<String, Integer> peaks = new HashMap<>();
    private final Map<String, Integer> longestMs = new HashMap<>();

    void add(SessionGroup group) {
        look.merge(group.event(), group.count(), Integer::sum);
        longestMs.merge(group.event(), group.oldestMs(), Math::max);
    }

    void endLook() {
        look.forEach((event, count) -> {
            sums.merge(event, (double) count, Double::sum);
            peaks.merge(event, count, Math::max);
        });
        look.clear();
    }

    /** Returns the averages, and starts afresh. */
    WaitSample.Own take(int looks) {
        sums.replaceAll((event, sum) -> Counters.rounded(sum / looks));
        WaitSample.Own taken = new WaitSample.Own(sums, peaks, longestMs);
        List.of(sums, peaks, longestMs).forEach(Map::clear);
        return taken;
    }
}

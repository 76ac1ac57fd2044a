package dev.pgtremor.core.spikes;

import java.util.ArrayList;
import java.util.List;

/** Judges a run's first intervals, which came before there was a normal to hold them against. */
final class EarlyIntervals {
    private EarlyIntervals() {}

    /**
     * Returns the episodes among the readings that end by {@code untilS}, and takes their readings out of the list. A slow
     * interval counts only after one that was not slow: until then the run is warming up.
     */
    static List<Episode> takeEpisodes(List<Reading> readings, double untilS, Thresholds thresholds) {
        List<Episode> episodes = new ArrayList<>();
        boolean warm = false;
        for (int i = 0; i < readings.size() && readings.get(i).toS() <= untilS; i++) {
            Reading first = readings.get(i);
            List<Reading> others = new ArrayList<>(readings);
            others.remove(i);
            Judge judge = new Judge(new Normal(others), thresholds);
            if (warm && (judge.disturbed(first) || (!first.mean() && judge.dipped(first)))) {
                OpenEpisode episode = new OpenEpisode(first.timeMs(), first.fromS());
                double toS;
                do {
                    toS = readings.get(i).toS();
                    episode.add(readings.remove(i), judge);
                } while (i < readings.size()
                        && readings.get(i).fromS() == toS
                        && judge.stillDisturbed(readings.get(i)));
                episodes.add(episode.describe(judge.normal(), false));
                if (readings.size() < Thresholds.ARMED_AFTER) {
                    break;
                }
                i--;
            } else {
                warm |= !judge.slowerThanUsual(first);
            }
        }
        return episodes;
    }
}

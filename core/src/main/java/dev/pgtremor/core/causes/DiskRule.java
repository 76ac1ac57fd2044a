package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import java.util.Objects;
import java.util.Optional;

/** Blames traffic to the disks that was not the server's. A disk that is merely slow shows in {@link WaitRule}. */
final class DiskRule implements CauseRule {
    /** In points of the time in which some task waited for I/O. */
    private static final double MORE_PRESSURE_PCT = 8;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        return foreignTraffic(samples).map(traffic -> {
            Culprit process = samples.disk.busiest();
            double waitedS = samples.waits.window.during.isEmpty()
                    ? samples.host
                            .rise("pressure_io_pct", MORE_PRESSURE_PCT)
                            .map(pressure -> samples.host.seconds(one -> pressure.excess(one) / 100))
                            .orElse(0.0)
                    : samples.disk.waitedS();
            return new Evidence(
                    "io",
                    Evidence.Basis.CONTENTION,
                    waitedS + (takesTheCpus(samples) ? CpuRule.takenS(samples) : 0),
                    process,
                    () -> "the disks' traffic rose from " + Figures.rounded(traffic.usual() / 1e6) + " to "
                            + Figures.rounded(traffic.level() / 1e6) + " MB a second"
                            + (process == null ? "" : ", led by " + process.who()));
        });
    }

    /** Whether the further CPU time went into making that traffic: no other program than the one behind it was the busiest. */
    static boolean takesTheCpus(EpisodeSamples samples) {
        if (foreignTraffic(samples).isEmpty()) {
            return false;
        }
        Culprit busiest = CpuRule.busiest(samples);
        Culprit writer = samples.disk.busiest();
        return busiest == null
                ? samples.host.rise("pressure_io_pct", MORE_PRESSURE_PCT).isPresent()
                : writer != null && Objects.equals(busiest.process(), writer.process());
    }

    /** Traffic is another's if its process was seen, or if tasks waited for it and nothing in the server accounts for it. */
    private static Optional<Rise> foreignTraffic(EpisodeSamples samples) {
        return samples.disk
                .traffic()
                .filter(traffic -> samples.disk.outsider() != null
                        || (samples.host
                                        .rise("pressure_io_pct", MORE_PRESSURE_PCT)
                                        .isPresent()
                                && 4 * samples.server.most("wal_bytes_per_s") < traffic.excess()
                                && CheckpointRule.busy(samples).isEmpty()
                                && VacuumRule.working(samples).isEmpty()
                                && QueryRule.working(samples).isEmpty()));
    }
}

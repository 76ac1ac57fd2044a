package dev.pgtremor.producers.sampling;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import dev.pgtremor.core.events.Culprit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Finds the busiest of the processes that are neither the benchmark's nor the server's. There may be thousands, so it reads
 * those that are new or were busy, and the sleeping ones in turn: a few as a rule, and more while work is unaccounted for.
 */
final class OtherProcesses {
    /** A program that takes less is not worth naming. */
    private static final double BUSY_PCT = 10;

    private static final double BUSY_BYTES_PER_S = 5e6;
    private static final int MOST_BUSY = 32;
    private static final int FEW_IN_TURN = 4;
    /** These take about 2 ms. */
    private static final int MANY_IN_TURN = 100;
    /** After a search that was in vain, as when the work is another container's, so many samples pass without one. */
    private static final int REST = 4;

    private int turn;
    private int searched;
    private int resting;

    /**
     * Returns the CPU time of those that were read, in percent of a core.
     *
     * @param expectedPct what they should add up to; NaN if that is unknown
     */
    double read(
            List<HostProcess> all,
            double expectedPct,
            ProcessTable table,
            KernelFiles files,
            long nanos,
            SampleDraft sample) {
        List<HostProcess> read = new ArrayList<>();
        int busy = 0;
        for (HostProcess process : all) {
            boolean wasBusy = process.cpuPct >= 1 || process.ioBytesPerS >= BUSY_BYTES_PER_S;
            if (process.readNanos == nanos) {
                read.add(process);
            } else if (wasBusy && busy++ < MOST_BUSY) {
                readAgain(process, table, files, nanos, read);
            }
        }
        for (int left = inTurn(expectedPct - cpuPct(read), expectedPct, all.size()); left > 0; left--) {
            turn = (turn + 1) % all.size();
            if (all.get(turn).readNanos != nanos) {
                readAgain(all.get(turn), table, files, nanos, read);
            }
        }
        name(read, process -> process.cpuPct, BUSY_PCT, Culprit.CPU, "busiest_cpu_pct", sample);
        // A shell is credited with the traffic of the children that it has reaped, so a child at work goes before it.
        Set<Long> parents = new HashSet<>();
        read.stream()
                .filter(process -> process.ioBytesPerS >= BUSY_BYTES_PER_S)
                .forEach(child -> parents.add(child.parent));
        name(
                read,
                process -> parents.contains(process.pid) ? 0 : process.ioBytesPerS,
                BUSY_BYTES_PER_S,
                Culprit.IO,
                "busiest_io_bytes_per_s",
                sample);
        return cpuPct(read);
    }

    private int inTurn(double missingPct, double expectedPct, int all) {
        if (Double.isNaN(expectedPct)) {
            return Math.min(all, MANY_IN_TURN / 2);
        }
        boolean search = resting == 0 && missingPct > Math.max(2 * BUSY_PCT, expectedPct / 2);
        searched = search ? searched + MANY_IN_TURN : 0;
        resting = search && searched >= 2 * all ? REST : Math.max(0, resting - 1);
        return Math.min(all, search ? MANY_IN_TURN : FEW_IN_TURN);
    }

    private static void readAgain(
            HostProcess process, ProcessTable table, KernelFiles files, long nanos, List<HostProcess> read) {
        long before = process.ticks + process.childTicks;
        if (table.read(process, files, nanos)) {
            if (process.ticks + process.childTicks > before || process.ioBytesPerS > 0) {
                process.readIo(files, nanos);
            }
            read.add(process);
        }
    }

    private static double cpuPct(List<HostProcess> processes) {
        return processes.stream().mapToDouble(process -> process.cpuPct).sum();
    }

    /** Names the busiest process of the busiest program, which may have spread its work over many. */
    private static void name(
            List<HostProcess> read,
            ToDoubleFunction<HostProcess> figure,
            double least,
            String role,
            String gauge,
            SampleDraft sample) {
        Map<String, Double> byProgram =
                read.stream().collect(groupingBy(process -> process.name, summingDouble(figure)));
        ToDoubleFunction<HostProcess> ofItsProgram = process -> byProgram.getOrDefault(process.name, 0.0);
        read.stream()
                .max(Comparator.comparingDouble(ofItsProgram).thenComparingDouble(figure))
                .filter(process -> ofItsProgram.applyAsDouble(process) >= least)
                .ifPresent(process -> {
                    sample.culprits.put(role, process.culprit());
                    sample.gauges.put(gauge, Math.rint(figure.applyAsDouble(process)));
                });
    }
}

package dev.pgtremor.producers.sampling;

import static dev.pgtremor.producers.sampling.KernelFiles.addColumn;
import static dev.pgtremor.producers.sampling.KernelFiles.numbersAfter;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Pressure stall information: the share of the time in which some task waited for a CPU, for I/O or for memory. */
final class PressureStats implements StatCollector.KernelFile {
    private final Counters counters = new Counters();

    @Override
    public String name() {
        return "/proc/pressure";
    }

    @Override
    public void read(KernelFiles files, long nanos, SampleDraft sample) {
        Map<String, Double> centiseconds = new HashMap<>();
        for (String resource : List.of("cpu", "io", "memory")) {
            double[] microseconds = numbersAfter(files.text("proc/pressure/" + resource), "total");
            addColumn(centiseconds, "pressure_" + resource + "_per_s", microseconds, 0, 1e-4);
        }
        counters.advance(centiseconds, nanos)
                .forEach((name, pct) -> sample.gauges.put(name.replace("_per_s", "_pct"), Math.min(100, pct)));
    }
}

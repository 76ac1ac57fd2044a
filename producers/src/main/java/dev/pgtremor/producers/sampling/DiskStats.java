package dev.pgtremor.producers.sampling;

import static dev.pgtremor.producers.sampling.KernelFiles.addColumn;
import static dev.pgtremor.producers.sampling.KernelFiles.numbersAfter;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The reads and writes of all disks together, and how busy the busiest one is. */
final class DiskStats implements StatCollector.KernelFile {
    private static final int SECTOR_BYTES = 512;

    private final Counters busyTimes = new Counters();
    private @Nullable List<String> disks;

    @Override
    public String name() {
        return "/proc/diskstats";
    }

    @Override
    public void read(KernelFiles files, long nanos, SampleDraft sample) {
        if (disks == null) {
            // Only real devices: partitions, RAID and device-mapper volumes would count the same bytes again.
            disks = files.names("sys/block").stream()
                    .filter(name -> files.exists("sys/block/" + name + "/device"))
                    .toList();
        }
        String stats = files.text("proc/diskstats");
        Map<String, Double> busyCentiseconds = new HashMap<>();
        for (String disk : disks) {
            double[] columns = numbersAfter(stats, " " + disk + " ");
            addColumn(sample.totals, "disk_reads_per_s", columns, 0, 1);
            addColumn(sample.totals, "disk_read_bytes_per_s", columns, 2, SECTOR_BYTES);
            addColumn(sample.totals, "disk_writes_per_s", columns, 4, 1);
            addColumn(sample.totals, "disk_write_bytes_per_s", columns, 6, SECTOR_BYTES);
            addColumn(busyCentiseconds, disk + "_per_s", columns, 9, 0.1);
        }
        for (double pct : busyTimes.advance(busyCentiseconds, nanos).values()) {
            sample.gauges.merge("disk_busy_pct", Math.min(100, pct), Math::max);
        }
    }
}

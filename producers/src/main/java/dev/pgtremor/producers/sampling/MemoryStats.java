package dev.pgtremor.producers.sampling;

import static dev.pgtremor.producers.sampling.KernelFiles.addColumn;
import static dev.pgtremor.producers.sampling.KernelFiles.numbersAfter;

/** The available memory, the state of the page cache, and swapping. */
final class MemoryStats implements StatCollector.KernelFile {

    @Override
    public String name() {
        return "/proc/meminfo and /proc/vmstat";
    }

    @Override
    public void read(KernelFiles files, long nanos, SampleDraft sample) {
        String memory = files.text("proc/meminfo");
        addColumn(sample.gauges, "memory_available_bytes", numbersAfter(memory, "MemAvailable:"), 0, 1024);
        addColumn(sample.gauges, "memory_cached_bytes", numbersAfter(memory, "\nCached:"), 0, 1024);
        addColumn(sample.gauges, "memory_dirty_bytes", numbersAfter(memory, "Dirty:"), 0, 1024);
        addColumn(sample.gauges, "memory_writeback_bytes", numbersAfter(memory, "\nWriteback:"), 0, 1024);
        String paging = files.text("proc/vmstat");
        addColumn(sample.totals, "swapped_pages_per_s", numbersAfter(paging, "\npswpin"), 0, 1);
        addColumn(sample.totals, "swapped_pages_per_s", numbersAfter(paging, "\npswpout"), 0, 1);
    }
}

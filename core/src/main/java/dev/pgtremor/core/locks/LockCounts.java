package dev.pgtremor.core.locks;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sums the lines of LWLOCK_STATS by lock name, and passes over all others. */
public final class LockCounts {
    private static final Pattern LINE =
            Pattern.compile("PID \\d+ lwlock (.{1,100}?): shacq (\\d{1,12}) exacq (\\d{1,12}) blk (\\d{1,12})");

    private final Map<String, long[]> acquiredAndBlocked = new TreeMap<>();

    /** The start of a line that a mail program wrapped before its counts were over. */
    private String wrapped = "";

    /** @deprecated Use {@link #add}. */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public void line(String text) {
        add(text);
    }

    /** Takes the next line of a log, and returns whether it completed a lock's counts. */
    public boolean add(String text) {
        boolean begins = text.contains("lwlock");
        if (wrapped.isEmpty() && !begins) {
            return false;
        }
        Matcher counts = LINE.matcher(
                (begins ? text : wrapped + " " + text.replaceFirst("^[>\\s]+", "")).replaceAll("[\\s\u00a0]+", " "));
        boolean whole = counts.find();
        wrapped = whole || !begins ? "" : text;
        if (whole) {
            long[] sums = acquiredAndBlocked.computeIfAbsent(LockNames.of(counts.group(1)), name -> new long[2]);
            sums[0] += Long.parseLong(counts.group(2)) + Long.parseLong(counts.group(3));
            sums[1] += Long.parseLong(counts.group(4));
        }
        return whole;
    }

    /** How many acquisitions have been counted. */
    public long acquisitions() {
        return acquiredAndBlocked.values().stream().mapToLong(sums -> sums[0]).sum();
    }

    /** A rate, since two logs seldom hold the same number of processes. */
    public Map<String, Double> blocksPerAcquisition() {
        Map<String, Double> rates = new TreeMap<>();
        acquiredAndBlocked.forEach((name, sums) -> {
            if (sums[0] > 0) {
                rates.put(name, (double) sums[1] / sums[0]);
            }
        });
        return rates;
    }
}

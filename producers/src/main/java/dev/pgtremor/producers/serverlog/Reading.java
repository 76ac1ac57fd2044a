package dev.pgtremor.producers.serverlog;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One look at a log file. What it finds reached the file since the look before, which settles what a stamp leaves open.
 *
 * @param sinceMs the time of the look before, by the run's clock
 * @param nowMs the time of this one
 * @param wallMs the same moment by the wall clock, which the server goes by
 */
record Reading(long sinceMs, long nowMs, long wallMs) {
    /** The stamps of %m, %t and %s, and that of %n. */
    private static final Pattern STAMP = Pattern.compile(
            "(?<day>\\d{4}-\\d\\d-\\d\\d) (?<time>\\d\\d:\\d\\d:\\d\\d(?<fraction>\\.\\d{3})?)|(?<epoch>\\d{10}\\.\\d{3})");

    /** A zone's abbreviation is ambiguous, as IST and CST are. But every zone is a whole number of these from UTC. */
    private static final long ZONE_STEP_MS = Duration.ofMinutes(15).toMillis();

    private static final long FURTHEST_ZONE_MS = Duration.ofHours(14).toMillis();

    /** A log on a network file system may come this late. An older stamp means that the server's clock is wrong. */
    private static final long LONGEST_DELAY_MS = Duration.ofMinutes(1).toMillis();

    /** When an entry with this stamp was written, by the run's clock. */
    long timeOf(String stamp) {
        long latestWholeSecond = Long.MIN_VALUE;
        for (Matcher found = STAMP.matcher(stamp); found.find(); ) {
            try {
                long writtenMs = nowMs - ageMs(found);
                if (found.group("time") != null && found.group("fraction") == null) {
                    latestWholeSecond = Math.max(latestWholeSecond, writtenMs);
                } else if (writtenMs >= sinceMs - LONGEST_DELAY_MS) {
                    return Math.min(writtenMs, nowMs);
                }
            } catch (DateTimeException noStamp) {
                // An application's name can look like one.
            }
        }
        // A stamp in whole seconds may be that of the session's start, so it only narrows down the time between the
        // looks.
        return latestWholeSecond == Long.MIN_VALUE
                ? nowMs
                : Math.max(sinceMs, Math.min(nowMs, latestWholeSecond + 999));
    }

    private long ageMs(Matcher stamp) {
        if (stamp.group("epoch") != null) {
            return wallMs - Long.parseLong(stamp.group("epoch").replace(".", ""));
        }
        long ageMs = wallMs
                - LocalDateTime.parse(stamp.group("day") + "T" + stamp.group("time"))
                        .toInstant(ZoneOffset.UTC)
                        .toEpochMilli();
        long zoneMs = Math.round((double) ageMs / ZONE_STEP_MS) * ZONE_STEP_MS;
        return Math.abs(zoneMs) <= FURTHEST_ZONE_MS ? ageMs - zoneMs : ageMs;
    }
}

package dev.pgtremor.producers.hammerdb;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.IntervalSum;
import dev.pgtremor.core.output.SavedLine;
import dev.pgtremor.core.output.SummaryDraft;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.formats.LoggedRun;
import dev.pgtremor.producers.formats.RunPayloads;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The log of HammerDB's transaction counter. It counts all of the server's commits and rollbacks, so its tps is TPM / 60.
 * Each reading gives the rate since the one before; the first is always 0, and only marks the start.
 */
final class CounterLogFormat implements InputFormat {
    private static final String TITLE = "Transaction Counter Log @";
    private static final Pattern READING =
            Pattern.compile("(?<![\\w.,-])(\\d{1,15}) [A-Za-z][\\w ]{0,20}? tpm(?: @ \\w{3} (.*))?$");

    /** The counter's default period, which is assumed for a log without timestamps. */
    private static final long USUAL_PERIOD_S = 10;

    /** Below this share of the median, the server does little but answer the counter's own queries. */
    private static final double IDLE_SHARE = 0.01;

    /** {@code timeS} is epoch time, or seconds since the first reading if the log has no timestamps. */
    private record Reading(long line, long timeS, boolean stamped, double tps) {}

    @Override
    public boolean recognises(String head) {
        // A console log can hold the counter's lines too, and its result is worth more.
        return head.contains(" tpm")
                && !head.contains("Vuser ")
                && head.lines()
                                .filter(line -> line.contains(TITLE)
                                        || READING.matcher(SavedLine.undressed(line))
                                                .find())
                                .count()
                        > 1;
    }

    @Override
    public boolean read(List<SavedFile> files, ImportTarget target) throws IOException {
        SavedFile file = files.get(0);
        List<List<Reading>> runs = new ArrayList<>(List.of(new ArrayList<>()));
        file.readLines(target, lines -> {
            for (String line = lines.next(); line != null; line = lines.next()) {
                List<Reading> run = runs.get(runs.size() - 1);
                Reading reading = reading(line, lines.number(), run.size());
                if (line.contains(TITLE)) {
                    runs.add(new ArrayList<>());
                } else if (reading != null && (run.isEmpty() || follows(run.get(run.size() - 1), reading))) {
                    run.add(reading);
                } else if (reading != null && reading.tps() == 0) {
                    runs.add(new ArrayList<>(List.of(reading)));
                } else if (line.contains("tpm") || line.contains("NOPM")) {
                    target.doubt(new Warning(
                            file.name(),
                            lines.number(),
                            "this is not the counter's next reading, and was passed over: " + line.strip()));
                }
            }
        });
        runs.removeIf(run -> run.size() < 2);
        for (List<Reading> run : runs) {
            if (!run.get(0).stamped()) {
                target.warn(new Warning(
                        file.name(),
                        run.get(0).line(),
                        "the readings have no timestamps, and were taken to be " + USUAL_PERIOD_S + " s apart"));
            }
            target.run(toRun(withoutIdleEnds(run, file.name(), target)));
        }
        return !runs.isEmpty();
    }

    private static boolean follows(Reading before, Reading next) {
        return next.stamped() == before.stamped() && next.timeS() >= before.timeS();
    }

    private static @Nullable Reading reading(String line, long number, int place) {
        Matcher found = READING.matcher(line.length() > 2000 ? "" : SavedLine.undressed(line));
        if (!found.find()) {
            return null;
        }
        double tps = Double.parseDouble(found.group(1)) / 60;
        try {
            return found.group(2) == null
                    ? new Reading(number, place * USUAL_PERIOD_S, false, tps)
                    : new Reading(
                            number,
                            Instant.from(Stamps.FORMAT.parse(found.group(2))).getEpochSecond(),
                            true,
                            tps);
        } catch (DateTimeParseException garbled) {
            return null;
        }
    }

    /** The counter is started before the users and stopped after them. That idle time is no stall. */
    private static List<Reading> withoutIdleEnds(List<Reading> all, String source, ImportTarget target) {
        double idleTps = IDLE_SHARE * Sample.median(all.stream().skip(1).mapToDouble(Reading::tps));
        int first = 0;
        while (all.get(first + 1).tps() < idleTps) {
            first++;
        }
        int end = all.size();
        while (all.get(end - 1).tps() < idleTps) {
            end--;
        }
        if (end < all.size()) {
            target.warn(new Warning(
                    source,
                    all.get(end).line(),
                    "the server is idle from here to the end, which was taken to be after the run"));
        }
        return all.subList(first, end);
    }

    private static LoggedRun toRun(List<Reading> readings) {
        long zeroS = readings.get(0).timeS();
        RunPayloads payloads = new RunPayloads();
        IntervalSum all = new IntervalSum(0, Math.max(1, (double)
                (readings.get(readings.size() - 1).timeS() - zeroS)));
        for (int i = 1; i < readings.size(); i++) {
            Interval interval = Interval.of(
                    (double) (readings.get(i - 1).timeS() - zeroS),
                    (double) (readings.get(i).timeS() - zeroS),
                    Figures.thousandths(readings.get(i).tps()),
                    null,
                    null);
            payloads.add(interval);
            all.add(interval);
        }
        SummaryDraft summary = new SummaryDraft();
        summary.tool = HammerDb.NAME;
        summary.parameters.put(HammerDb.MEASURE, "tpm");
        summary.tps = all.total().tps();
        return new LoggedRun(payloads, summary.build(), readings.get(0).stamped() ? zeroS * 1000 : null, false);
    }

    /** A class of its own, so that only those who read such a log wait for the names of the time zones. */
    private static final class Stamps {
        /** As in "Jun 30 22:43:41 UTC 2022". A zone without a name is written as "+03" or "+0545". */
        static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("MMM d HH:mm:ss [X][z] uuuu", Locale.US);
    }
}

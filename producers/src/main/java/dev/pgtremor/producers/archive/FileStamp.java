package dev.pgtremor.producers.archive;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Tells whether a file has changed, without reading it. Besides the size and the time of modification it holds the inode
 * and its time of change, which no copying tool can set.
 *
 * @param text equal for as long as the file stays the same
 */
public record FileStamp(String text, Instant changed) {
    /** The kernel's clock for files ticks every 10 ms or faster. */
    private static final Duration FINE_TICK = Duration.ofMillis(50);

    /** A file system that has no fractions of a second may count in steps of two. */
    private static final Duration COARSE_TICK = Duration.ofSeconds(2);

    /** Empty if the file cannot be looked at. */
    public static Optional<FileStamp> of(Path file) {
        try {
            Map<String, Object> facts = Files.readAttributes(file, "unix:size,ino,lastModifiedTime,ctime");
            FileTime modified = (FileTime) requireNonNull(facts.get("lastModifiedTime"));
            FileTime changed = (FileTime) requireNonNull(facts.get("ctime"));
            return Optional.of(new FileStamp(
                    facts.get("size") + " " + facts.get("ino") + " " + modified.to(TimeUnit.NANOSECONDS) + " "
                            + changed.to(TimeUnit.NANOSECONDS),
                    changed.toInstant()));
        } catch (IOException | UnsupportedOperationException unknown) {
            return Optional.empty();
        }
    }

    /** Whether any change after this time gives another stamp. Two changes within one tick of the clock may not. */
    public boolean settledAt(Instant now) {
        boolean wholeSecond = changed.equals(changed.truncatedTo(ChronoUnit.SECONDS));
        return changed.plus(wholeSecond ? COARSE_TICK : FINE_TICK).isBefore(now);
    }
}

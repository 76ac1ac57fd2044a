package dev.pgtremor.producers.serverlog;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.sampling.Ticker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** A follower whose clock the test moves. */
final class FollowedLog implements AutoCloseable {
    static final long START_MS = Instant.parse("2026-03-01T12:00:00Z").toEpochMilli();

    final List<String> warnings = new ArrayList<>();
    private final ServerLogFollower follower;
    private long nowMs = START_MS;

    FollowedLog(Path path) {
        this(path, false);
    }

    FollowedLog(Path path, boolean queryText) {
        Clock clock = new Clock() {
            @Override
            public Instant instant() {
                return Instant.ofEpochMilli(nowMs);
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                return this;
            }
        };
        follower = new ServerLogFollower(
                path, new Redaction(queryText, new Secrets(List.of(), "s3same")), clock, clock, warnings::add);
    }

    static Path append(Path file, String text) throws IOException {
        return Files.writeString(file, text, CREATE, APPEND);
    }

    /** The entries that this text gives, when it is added to an empty log. */
    static List<ServerLog> entriesOf(Path folder, String text, boolean queryText) throws IOException {
        Path file = Files.createTempFile(folder, "log", "");
        try (FollowedLog log = new FollowedLog(file, queryText)) {
            append(file, text);
            return log.entries();
        }
    }

    /** One look, so much later than the last. */
    List<Ticker.Taken> look(long laterMs) {
        nowMs += laterMs;
        follower.read(false);
        return follower.take();
    }

    /** All that is new, as at the end of a run. */
    List<ServerLog> entries() {
        nowMs += 100;
        follower.catchUp();
        return entries(follower.take());
    }

    List<String> messages() {
        return entries().stream().map(ServerLog::message).toList();
    }

    static List<ServerLog> entries(List<Ticker.Taken> taken) {
        return taken.stream().map(one -> (ServerLog) one.samples().get(0)).toList();
    }

    @Override
    public void close() {
        follower.close();
    }
}

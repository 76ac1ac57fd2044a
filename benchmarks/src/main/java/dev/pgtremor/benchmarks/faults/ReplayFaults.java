package dev.pgtremor.benchmarks.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Position;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.Disposable;

/** Interrupts the replay of a run that is stored already. */
final class ReplayFaults {
    /** Enough that a replay is still sending when its first record has been seen. */
    private static final int INTERVALS = 3000;

    private static final double INTERVAL_SECONDS = 0.1;

    /** The pipeline gives a silent run up after a minute, and only then does all the damage show. */
    private static final Duration TIME_TO_SHOW = Duration.ofSeconds(65);

    /** For the records that were under way when the replay died. */
    private static final Duration LAST_RECORDS = Duration.ofSeconds(1);

    private final Load load;
    private final Map<Site, Load.Run> longRuns = new HashMap<>();
    private long shownAtNanos = System.nanoTime();

    ReplayFaults(Load load) {
        this.load = load;
    }

    /** Tries until a replay was stopped in mid-run, since the pipeline may be away, or the replay too quick. */
    void inject(Site site, Random random) throws IOException {
        if (!longRuns.containsKey(site)) {
            longRuns.put(site, load.startMadeUp(site, "long", INTERVALS, INTERVAL_SECONDS));
        }
        Load.Run run = requireNonNull(longRuns.get(site));
        run.awaitEnd();
        boolean forcibly = random.nextBoolean();
        Site.await(
                "a replay is interrupted",
                () -> site.pipeline()
                        .map(kafka -> interruptOne(run, kafka, forcibly))
                        .orElse(false));
        run.audited.set(false);
        shownAtNanos = System.nanoTime() + TIME_TO_SHOW.toNanos();
    }

    void awaitConsequences() {
        Site.pause(Duration.ofNanos(shownAtNanos - System.nanoTime()));
    }

    /** With one record to a batch, a short run takes as long to send as a long one would. */
    private static Process startSlowReplay(Load.Run run, KafkaSettings kafka) {
        try {
            Path properties = Files.writeString(run.site.home.resolve("slow.properties"), "batch.size=0\n");
            ProcessBuilder command = run.site.command("replay", run.id());
            command.environment().put("PGTREMOR_KAFKA", kafka.bootstrapServers());
            command.environment().put("PGTREMOR_KAFKA_PROPERTIES", properties.toString());
            return command.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean interruptOne(Load.Run run, KafkaSettings kafka, boolean forcibly) {
        String id = run.id();
        long beganMs = System.currentTimeMillis();
        Process replay = startSlowReplay(run, kafka);
        AtomicLong lastSent = new AtomicLong(-1);
        Disposable watching = Receiver.since(kafka, List.of(Topic.TELEMETRY), beganMs)
                .filter(record -> Arrays.equals(record.key(), id.getBytes(UTF_8)))
                .mapNotNull(record -> Position.in(record.headers()))
                // A replay's epoch is the time at which it began.
                .filter(position -> position.epoch() >= beganMs)
                .subscribe(
                        position -> {
                            if (lastSent.getAndSet(position.seq()) >= 0) {
                                return;
                            }
                            if (forcibly) {
                                replay.destroyForcibly();
                            } else {
                                replay.destroy();
                            }
                        },
                        kafkaIsAway -> replay.destroy());
        try {
            Site.await("the replay ends", () -> !replay.isAlive());
            Site.pause(LAST_RECORDS);
            return replay.exitValue() != 0 && lastSent.get() >= 0 && lastSent.get() < INTERVALS;
        } finally {
            watching.dispose();
        }
    }
}

package dev.pgtremor.producers.publishing;

import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.Receipt;
import dev.pgtremor.transport.Gap;
import dev.pgtremor.transport.RecordId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * Finds the archives that were published, and that the pipeline lacks all the same.
 *
 * <p>There are two signs. The spike job reports a gap when it meets a later event of the run. If a run's tail or all of it
 * is lost, no later event comes; that shows in Kafka no longer having the record which the run's receipt names.
 */
final class GapAudit {
    /** Each costs a round trip. A broker loses the end of its log, so the newest receipts are the ones to check. */
    private static final int MOST_RECORDS_CHECKED = 200;

    /** A power cut takes the end of every topic, so the findings of the runs just before a lost one may be gone too. */
    private static final Duration SUSPECT_BEFORE_A_LOSS = Duration.ofMinutes(10);

    private final ArchiveStore store;
    private final Destination kafka;
    private final String topicId;
    private final Set<Gap> reported = new HashSet<>();

    /** For each archive that the pipeline lacks, the highest epoch that is known to be incomplete. */
    private final Map<Path, Long> incomplete = new HashMap<>();

    /** For each live run with a new gap, its earliest one. */
    private final Map<Path, Gap> live = new HashMap<>();

    private final List<Gap> unmatched = new ArrayList<>();
    private boolean audited;
    private int reportsAtAudit;
    private boolean recordsLost;

    GapAudit(ArchiveStore store, Destination kafka, String topicId) {
        this.store = store;
        this.kafka = kafka;
        this.topicId = topicId;
    }

    synchronized void report(Gap gap) {
        if (reported.add(gap)) {
            unmatched.add(gap);
        }
    }

    /** Asks Kafka the first time. Later it only takes in the gaps that were reported since. */
    synchronized void update() {
        if (!audited) {
            List<Gap> earlier = kafka.reportedGaps();
            earlier.forEach(this::report);
            reportsAtAudit = earlier.size();
            checkReceipts();
            audited = true;
        }
        if (unmatched.isEmpty()) {
            return;
        }
        Map<String, List<Gap>> byRun = unmatched.stream().collect(Collectors.groupingBy(Gap::run));
        for (Path archive : store.archives()) {
            String run = receipt(archive).run();
            for (Gap gap : byRun.getOrDefault(run.isEmpty() ? ArchiveStore.nameOf(archive) : run, List.of())) {
                incomplete.merge(archive, gap.epoch(), Math::max);
                if (store.beingWritten(archive)) {
                    live.merge(archive, gap, BinaryOperator.minBy(Comparator.comparingLong(Gap::expectedSeq)));
                }
            }
        }
        unmatched.clear();
    }

    /** The epoch under which an archive is incomplete in the pipeline, unless it has been sent under a later one. */
    synchronized Optional<Long> incompleteEpoch(Path archive) {
        return Optional.ofNullable(incomplete.get(archive))
                .filter(epoch -> epoch >= receipt(archive).epoch());
    }

    /** Hands over the gaps in live runs, each once. */
    synchronized Map<Path, Gap> takeLiveGaps() {
        Map<Path, Gap> taken = Map.copyOf(live);
        live.clear();
        return taken;
    }

    synchronized int reportedGaps() {
        return reportsAtAudit;
    }

    /** Whether Kafka was found to have lost records that it had acknowledged. */
    synchronized boolean recordsLost() {
        return recordsLost;
    }

    private void checkReceipts() {
        Map<Path, Receipt> receipts =
                store.archives().stream().collect(Collectors.toMap(archive -> archive, this::receipt));
        List<RecordId> newest = receipts.values().stream()
                .flatMap(receipt -> receipt.lastRecords().stream())
                .distinct()
                .sorted(Comparator.comparingLong(RecordId::timestampMs).reversed())
                .limit(MOST_RECORDS_CHECKED)
                .toList();
        List<RecordId> lost = newest.isEmpty() ? List.of() : kafka.lost(newest);
        recordsLost = !lost.isEmpty();
        lost.stream().mapToLong(RecordId::timestampMs).min().ifPresent(lostMs -> {
            long suspectMs = lostMs - SUSPECT_BEFORE_A_LOSS.toMillis();
            receipts.forEach((archive, receipt) -> {
                if (receipt.lastRecords().stream().anyMatch(record -> record.timestampMs() >= suspectMs)) {
                    incomplete.merge(archive, receipt.epoch(), Math::max);
                }
            });
        });
    }

    private Receipt receipt(Path archive) {
        return Receipt.read(store, topicId, archive).orElse(Receipt.UNKNOWN);
    }
}

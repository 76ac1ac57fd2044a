package dev.pgtremor.infra;

import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.transport.Background;
import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Topic;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * Checkpoints the jobs as soon as a run has ended, or has been excluded or deleted. Only a checkpoint shows that they are done with it, and replay and status
 * wait for that.
 */
final class PromptCheckpoints {
    /** Time for the fluctuation job to have read the same record. */
    private static final Duration SETTLING = Duration.ofMillis(150);

    /** In case that it had not, as after a replay, there is one more checkpoint so long after the last such record. */
    private static final Duration SECOND_LOOK = Duration.ofSeconds(2);

    /** Where runs end all the time, checkpoints take at most one part in this many of the time. */
    private static final int REST_PER_COST = 10;

    private PromptCheckpoints() {}

    /** Runs until it is cancelled. A checkpoint that fails leaves it to the next periodic one. */
    static Disposable start(KafkaSettings kafka, LocalFlink flink) {
        Mono<Long> checkpoint = Mono.delay(SETTLING)
                .then(Mono.fromFuture(flink::checkpoint)
                        .thenReturn(true)
                        .onErrorReturn(false)
                        .elapsed())
                .flatMap(took -> Mono.delay(Duration.ofMillis(took.getT1() * REST_PER_COST)));
        return Background.start(
                "checkpoint at the end of a run",
                Receiver.since(kafka, List.of(Topic.RUNS), System.currentTimeMillis())
                        .filter(record -> !ofARunningRun(record))
                        .retryWhen(Backoff.forever("look for runs that have ended"))
                        .switchMap(ended -> Mono.delay(SECOND_LOOK).flux().startWith(0L))
                        .onBackpressureLatest()
                        .concatMap(ended -> checkpoint, 0));
    }

    private static boolean ofARunningRun(ConsumerRecord<byte[], byte[]> record) {
        return Receiver.read(record.value(), Snapshot.class).orElse(null) instanceof RunResult run
                && run.status() == RunStatus.RUNNING;
    }
}

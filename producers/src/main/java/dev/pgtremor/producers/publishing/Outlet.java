package dev.pgtremor.producers.publishing;

import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.transport.Order;
import reactor.core.publisher.Mono;

/** Where a run's archive goes while it is written. */
public interface Outlet {
    /** Completes when all of the archive has gone, or when it is finished and the way is blocked. Never fails. */
    Mono<Void> publish(ArchiveWriter archive, String run);

    /** The same for a run whose samples come just before each progress line, and can go along with it. */
    default Mono<Void> publishSampled(ArchiveWriter archive, String run) {
        return publish(archive, run);
    }

    /** Tells the pipeline that a run which was on its way there has been deleted. Never fails. */
    default Mono<Void> retract(Order deletion) {
        return Mono.empty();
    }

    /** Whether there is a pipeline that is worth waiting for at the end of a run. */
    boolean hasPipeline();

    /** Tells the user, the first time only. */
    void fellBehind(String reason);
}

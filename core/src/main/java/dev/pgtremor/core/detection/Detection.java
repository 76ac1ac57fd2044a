package dev.pgtremor.core.detection;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.results.Finding;
import org.jspecify.annotations.Nullable;

/**
 * What a detector has found, before it gets an id. An {@code Episode} is a stretch of the run, and is given a cause. A
 * {@code Remark} is about the whole run, which has at most one of each kind. Times are seconds since the run began.
 */
public interface Detection {
    Finding.Kind kind();

    boolean open();

    double fromS();

    double toS();

    String message();

    /** Who is behind it, where the detector itself knows. An episode's culprit comes with its cause. */
    default @Nullable Culprit culprit() {
        return null;
    }
}

package dev.pgtremor.core.detection;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A detector that remembers something between events. The spike job stores its state record, and never its fields.
 *
 * @param <S> a record that never changes, of primitives, strings, lists, maps and other such records
 */
public interface Stateful<S extends Record> {
    /** Returns all that it remembers. It changes nothing, for a checkpoint calls it from another thread. */
    S state();

    /** Is called on a new instance, before its first event. */
    void restore(S state);

    /** To be raised with any change to the state record, or to what its components mean. */
    default int stateVersion() {
        return 1;
    }

    /**
     * Rewrites the JSON of an earlier version into that of today's record. If it returns false, the detector starts afresh
     * in the runs that were in progress during the upgrade.
     */
    default boolean migrate(int version, ObjectNode state) {
        return false;
    }
}

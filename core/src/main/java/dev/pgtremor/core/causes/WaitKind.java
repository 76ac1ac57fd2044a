package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.WaitSample;
import java.util.List;

/** Wait events that have one remedy. Capitals and suffixes changed between versions, so names count by how they begin. */
enum WaitKind {
    /** Backends also queue here behind one that waits for something else. */
    ROW_LOCK("Lock:tuple", "Lock:transactionid", "Lock:extend"),
    /** Any other lock is taken on purpose. */
    TABLE_LOCK("Lock:"),
    REPLICATION("IPC:SyncRep"),
    WAL("IO:WAL", "LWLock:WAL"),
    IO("IO:", "IPC:BufferIO", "LWLock:BufferIO", "LWLock:buffer_io"),
    /** From PostgreSQL 19 on, a buffer's content lock is a type of its own. */
    LWLOCK("LWLock:", "Buffer:", "IPC:ProcArrayGroupUpdate", "IPC:XactGroupUpdate"),
    RUNNING(WaitSample.RUNNING),
    OTHER();

    static final List<WaitKind> ALL = List.of(values());

    @SuppressWarnings("ImmutableEnumChecker") // never changed
    private final String[] beginnings;

    WaitKind(String... beginnings) {
        this.beginnings = beginnings;
    }

    /** An event is of the first kind that it fits. */
    static WaitKind of(String event) {
        for (WaitKind kind : ALL) {
            for (String beginning : kind.beginnings) {
                if (event.regionMatches(true, 0, beginning, 0, beginning.length())) {
                    return kind;
                }
            }
        }
        return OTHER;
    }
}

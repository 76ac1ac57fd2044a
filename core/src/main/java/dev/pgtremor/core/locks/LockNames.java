package dev.pgtremor.core.locks;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names of lightweight locks, which changed between versions. */
public final class LockNames {
    /** The slots of the tranche "main" that have been the same since 9.4. Later ones move with the build. */
    private static final List<String> MAIN = List.of(
            ("BufFreelist ShmemIndex OidGen XidGen ProcArray SInvalRead SInvalWrite WALBufMapping WALWrite ControlFile Checkpoint CLogControl SubtransControl "
                            + "MultiXactGen MultiXactOffsetControl MultiXactMemberControl RelCacheInit CheckpointerComm TwoPhaseState TablespaceCreate BtreeVacuum AddinShmemInit Autovacuum AutovacuumSchedule "
                            + "SyncScan RelationMapping AsyncCtl AsyncQueue SerializableXactHash SerializableFinishedList SerializablePredicateLockList OldSerXid SyncRep BackgroundWorker "
                            + "DynamicSharedMemoryControl AutoFile ReplicationSlotAllocation ReplicationSlotControl")
                    .split(" ", -1));

    /** Before 9.4, only the slots below this one had today's numbers. */
    private static final int FIRST_MOVED_SLOT = 7;

    /** What 13 renamed by more than the ending "Lock", capitals and underscores. */
    private static final Map<String, String> RENAMED = Stream.of(
                    "CLogControlLock XactSLRU",
                    "SubtransControlLock SubtransSLRU",
                    "CommitTsControlLock CommitTsSLRU",
                    "MultiXactOffsetControlLock MultiXactOffsetSLRU",
                    "MultiXactMemberControlLock MultiXactMemberSLRU",
                    "AsyncCtlLock NotifySLRU",
                    "AsyncQueueLock NotifyQueue",
                    "OldSerXidLock SerialSLRU",
                    "SerializablePredicateLockListLock SerializablePredicateList",
                    "CLogTruncationLock XactTruncation",
                    "WALInsertLocks WALInsert",
                    "proc LockFastPath",
                    "clog XactBuffer",
                    "subtrans SubtransBuffer",
                    "commit_timestamp CommitTsBuffer",
                    "async NotifyBuffer",
                    "oldserxid SerialBuffer",
                    "multixact_offset MultiXactOffsetBuffer",
                    "multixact_member MultiXactMemberBuffer")
            .map(pair -> pair.split(" ", 2))
            .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));

    private LockNames() {}

    /** The same for one lock, or one wait event such as "LWLock:WALWriteLock", in every version. */
    public static String key(String name) {
        int event = name.indexOf(':') + 1;
        String own = name.substring(event);
        String today = RENAMED.getOrDefault(own, own);
        int end = today.endsWith("Lock") && !today.equals("Lock") ? today.length() - "Lock".length() : today.length();
        return (name.substring(0, event) + today.substring(0, end))
                .replace("_", "")
                .toLowerCase(Locale.ROOT);
    }

    /** From what stands between "lwlock" and the colon: a number, a tranche and an index, or a name and an address. */
    static String of(String printed) {
        if (printed.matches("\\d{1,9}")) {
            return Integer.parseInt(printed) < FIRST_MOVED_SLOT ? slot(Integer.parseInt(printed)) : "other locks";
        }
        if (printed.matches("main \\d{1,9}")) {
            return slot(Integer.parseInt(printed.substring("main ".length())));
        }
        return printed.replaceFirst(" (0x\\p{XDigit}+|\\p{XDigit}{8,}|\\d+)$", "");
    }

    private static String slot(int index) {
        return index < MAIN.size() ? MAIN.get(index) + "Lock" : "main (other slots)";
    }
}

package dev.pgtremor.producers.sampling;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Culprit;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Follows a queue of the benchmark's backends to the session at its root. That locks the server's whole lock table, so it
 * runs only after a look has found a wait that is long for this run, and only until the sample has its blocker.
 */
final class BlockerView implements StatCollector.View {
    /** One path is followed, always to the oldest transaction, since a queue of n has n² edges. A pid of 0 is a prepared transaction. */
    private static final String QUERY = """
            with recursive activity as (select * from pg_catalog.pg_stat_get_activity(null)),
            chain(pid, depth) as (
              select %s, 0
              union all
              select (select b.pid from unnest(pg_catalog.pg_blocking_pids(chain.pid)) b(pid)
                        left join activity a on a.pid = b.pid order by a.xact_start nulls first limit 1), depth + 1
              from chain where chain.pid > 0 and depth < 16)
            select chain.pid, datid, pg_catalog.pg_get_userbyid(usesysid) as role, application_name, backend_type,
              date_part('epoch', backend_start) * 1000 as connected_ms, %s,
              (select l.relation::regclass::text from pg_catalog.pg_locks l join chain c on c.pid = l.pid
               where (not l.granted or l.locktype = 'tuple') and l.relation is not null and l.database in
                 (0, (select d.oid from pg_catalog.pg_database d where d.datname = current_database()))
               order by c.depth desc, l.granted limit 1) as relation
            from chain left join activity on activity.pid = chain.pid
            where depth > 0 and chain.pid is not null order by depth desc""";

    /** A shorter wait is no pause that anyone would ask about. */
    private static final int SHORTEST_MS = 20;
    /** A wait must be this many times as long as the longest that a look usually finds at the same kind of lock. */
    private static final int LONGER = 3;
    /** The least time between two tries. */
    private static final Duration REST = Duration.ofMillis(150);

    /** The longest waits of the latest looks. */
    private static final class Usual {
        private final int[] longestMs = new int[64];
        private int looks;

        boolean exceededBy(int ms) {
            longestMs[looks++ % longestMs.length] = ms;
            return ms >= SHORTEST_MS
                    && Arrays.stream(longestMs)
                                    .filter(other -> other * (long) LONGER > ms)
                                    .count()
                            <= longestMs.length / 2;
        }
    }

    private final Subject subject;
    private final Sessions sessions;
    private final Usual atRows = new Usual();
    private final Usual atOthers = new Usual();
    private long seenLooks;
    private long nextTryNanos = System.nanoTime();
    private boolean named;

    BlockerView(Subject subject, Sessions sessions) {
        this.subject = subject;
        this.sessions = sessions;
    }

    @Override
    public String name() {
        return "pg_locks";
    }

    /** A short lock may be gone by the next glance. */
    @Override
    public boolean followsUp() {
        return true;
    }

    @Override
    public Optional<String> query(Server server, boolean glance) {
        if (seenLooks == sessions.looks()) {
            return Optional.empty();
        }
        seenLooks = sessions.looks();
        Optional<SessionGroup> atARow = head(true, atRows);
        Optional<SessionGroup> head = head(false, atOthers).or(() -> atARow);
        if (head.isEmpty() || named || System.nanoTime() - nextTryNanos < 0) {
            return Optional.empty();
        }
        nextTryNanos = System.nanoTime() + REST.toNanos();
        return Optional.of(QUERY.formatted(head.get().pid(), SuspectView.statementColumns(server, subject)));
    }

    /** The rows go from the root to the head of the queue. The first that is not the benchmark's is to blame. */
    @Override
    public void read(ResultSet rows, SampleDraft sample) throws SQLException {
        Culprit root = null;
        while (rows.next()) {
            long pid = rows.getLong("pid");
            SessionGroup.Identity identity = new SessionGroup.Identity(
                    rows.getLong("datid"),
                    requireNonNullElse(rows.getString("role"), ""),
                    requireNonNullElse(rows.getString("application_name"), ""));
            Culprit culprit = SuspectView.withStatement(
                    holder(pid, identity, rows.getString("backend_type")), rows.getString("relation"), rows);
            if (!sessions.own(identity, rows.getDouble("connected_ms"))) {
                sample.culprits.put(Culprit.BLOCKER, culprit);
                named = true;
                return;
            }
            root = root == null ? culprit : root;
        }
        if (root != null) {
            sample.culprits.put(Culprit.OWN_BLOCKER, root);
        }
    }

    @Override
    public void report(SampleDraft sample) {
        named = false;
    }

    private static Culprit holder(long pid, SessionGroup.Identity identity, @Nullable String type) {
        if (pid == 0) {
            return Culprit.ofProcess(null, "a prepared transaction");
        }
        return type == null || type.equals("client backend")
                ? identity.session(pid)
                : Culprit.ofProcess(pid, type.equals("autovacuum worker") ? "autovacuum" : type);
    }

    private Optional<SessionGroup> head(boolean rows, Usual usual) {
        Optional<SessionGroup> oldest = sessions.own().stream()
                .filter(group -> group.waitsForALock() && rows == atARow(group.event()))
                .max(Comparator.comparingInt(SessionGroup::oldestMs));
        return usual.exceededBy(oldest.map(SessionGroup::oldestMs).orElse(0)) ? oldest : Optional.empty();
    }

    private static boolean atARow(String event) {
        return event.equals("Lock:tuple") || event.equals("Lock:transactionid");
    }
}

package dev.pgtremor.producers.sampling;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.WaitSample;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The server's processes that one look found alike. What our role may not see is empty or 0.
 *
 * @param type the backend type, or "hidden" for a session of a role that we may not watch
 * @param event "Type:Event", or {@link WaitSample#RUNNING}
 * @param late whether they connected after the benchmark's clients had all arrived
 * @param pid the one with the oldest statement, or any one if none is active
 * @param oldestMs the age of that statement
 * @param silentMs the time since any of them began or ended a statement
 * @param newestMs the epoch time at which the last of them connected
 * @param youngestMs how long ago that was
 * @param turning how many began or ended a statement within the last glance, and have not only just connected
 * @param xmin null if none of them holds back the horizon
 */
record SessionGroup(
        String type,
        String state,
        String event,
        boolean vacuuming,
        Identity identity,
        boolean late,
        int count,
        long pid,
        int oldestMs,
        double silentMs,
        double newestMs,
        double youngestMs,
        int turning,
        @Nullable Xmin xmin) {
    /** What the connections of one program have in common. */
    record Identity(long database, String user, String application) {
        Culprit session(long pid) {
            return new Culprit(
                    pid,
                    application.isEmpty() ? null : application,
                    user.isEmpty() ? null : user,
                    null,
                    null,
                    null,
                    null);
        }
    }

    /**
     * An xid that keeps dead rows from being removed.
     *
     * @param mark stays the same for as long as the xid does
     * @param transactionS the age of the holder's transaction; 0 if it has none
     */
    record Xmin(Culprit holder, long age, int mark, double transactionS) {}

    /**
     * The function behind pg_stat_activity, without the view's joins. It reads no query's text. An age and a pid share one
     * bigint, so that max() finds the oldest process. A snapshot in another database holds back nothing in ours.
     */
    private static final String QUERY = """
            select coalesce(backend_type, case when datid is not null and usesysid is not null then 'hidden' end) as type,
              state, wait_event_type, wait_event,
              pid in (select v.pid from pg_catalog.pg_stat_get_progress_info('VACUUM') v) as vacuuming,
              datid, usesysid, application_name, backend_start > '%s'::timestamptz as late,
              pg_catalog.pg_get_userbyid(usesysid) as role, count(*), min(pid) as any_pid,
              max((greatest(0, date_part('epoch', statement_timestamp() - query_start)) * 1000)::bigint %% 2147483647 << 32 | pid)
                filter (where state = 'active') as oldest,
              date_part('epoch', statement_timestamp() - max(state_change)) * 1000 as silent_ms,
              date_part('epoch', max(backend_start)) * 1000 as newest_ms,
              date_part('epoch', statement_timestamp()) * 1000 as now_ms,
              count(*) filter (where state_change > (select statement_timestamp() - interval '100 ms')
                and backend_start < (select statement_timestamp() - interval '500 ms')) as turning,
              max(greatest(age(backend_xid), case when datid is null or datid =
                  (select d.oid from pg_catalog.pg_database d where d.datname = current_database())
                then age(backend_xmin) end)::bigint << 32 | pid) as xmin,
              age('3'::xid) as next_xid,
              date_part('epoch', statement_timestamp() - min(xact_start)) as transaction_s,
              date_part('epoch', clock_timestamp() - statement_timestamp()) * 1000 as cost_ms,
              pg_backend_pid() as sampler
            from pg_catalog.pg_stat_get_activity(null) where pid <> pg_backend_pid() group by 1, 2, 3, 4, 5, 6, 7, 8, 9""";

    /** Takes the time after which a session is late, or null if none is. */
    static String query(@Nullable Instant lateAfter) {
        return QUERY.formatted(lateAfter == null ? "infinity" : lateAfter);
    }

    static SessionGroup read(ResultSet row) throws SQLException {
        String type = text(row, "type");
        String event = row.getString("wait_event");
        Identity identity = new Identity(row.getLong("datid"), text(row, "role"), text(row, "application_name"));
        long oldest = row.getLong("oldest");
        long xmin = row.getLong("xmin");
        int xminAge = (int) (xmin >> Integer.SIZE);
        double newestMs = row.getDouble("newest_ms");
        return new SessionGroup(
                type,
                text(row, "state"),
                event == null ? WaitSample.RUNNING : row.getString("wait_event_type") + ":" + event,
                row.getBoolean("vacuuming") || type.equals("autovacuum worker"),
                identity,
                row.getBoolean("late"),
                row.getInt("count"),
                oldest == 0 ? row.getLong("any_pid") : pidIn(oldest),
                (int) (oldest >> Integer.SIZE),
                Math.max(0, row.getDouble("silent_ms")),
                newestMs,
                row.getDouble("now_ms") - newestMs,
                row.getInt("turning"),
                xmin == 0
                        ? null
                        : new Xmin(
                                type.equals("walsender")
                                        ? standby(identity, pidIn(xmin))
                                        : identity.session(pidIn(xmin)),
                                Math.max(0, xminAge),
                                row.getInt("next_xid") - xminAge,
                                row.getDouble("transaction_s")));
    }

    static Culprit standby(Identity identity, long pid) {
        return new Culprit(pid, identity.application(), identity.user(), null, null, "standby", null);
    }

    boolean client() {
        return type.equals("client backend") || hidden();
    }

    boolean hidden() {
        return type.equals("hidden");
    }

    boolean active() {
        return state.equals("active");
    }

    boolean waitsForALock() {
        return event.startsWith("Lock:");
    }

    /** On a CPU, or waiting for something that only work waits for. */
    boolean working() {
        return active() && (event.equals(WaitSample.RUNNING) || event.startsWith("IO:") || event.startsWith("LWLock:"));
    }

    Culprit culprit() {
        return type.equals("autovacuum worker") ? Culprit.ofProcess(pid, "autovacuum") : identity.session(pid);
    }

    private static long pidIn(long ageAndPid) {
        return ageAndPid & 0xFFFFFFFFL;
    }

    private static String text(ResultSet row, String column) throws SQLException {
        return requireNonNullElse(row.getString(column), "");
    }
}

package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Culprit;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The oldest xmin and who holds it: a session or a standby of the latest look, a replication slot, or a prepared transaction. */
final class HorizonView implements StatCollector.View {
    private static final String QUERY = """
            select 'replication slot ' || slot_name as holder, age(xmin), 0 as transaction_s, age('3'::xid) as next_xid
            from pg_catalog.pg_get_replication_slots() where xmin is not null
            union all
            select 'prepared transaction ' || gid, age(transaction), date_part('epoch', statement_timestamp() - prepared), age('3'::xid)
            from pg_catalog.pg_prepared_xact()
            order by 2 desc limit 1""";

    /** Every statement holds the horizon for a moment, and is not named for that. */
    private static final double NAMED_AFTER_S = 0.9;

    private final Sessions sessions;
    private SessionGroup.@Nullable Xmin withoutASession;
    private SessionGroup.@Nullable Xmin before;
    private long sinceNanos;
    private long seenLooks;

    HorizonView(Sessions sessions) {
        this.sessions = sessions;
    }

    @Override
    public String name() {
        return "replication slots and prepared transactions";
    }

    @Override
    public Optional<String> query(Server server, boolean glance) {
        return glance ? Optional.empty() : Optional.of(QUERY);
    }

    @Override
    public void read(ResultSet rows, SampleDraft sample) throws SQLException {
        withoutASession = rows.next()
                ? new SessionGroup.Xmin(
                        Culprit.ofProcess(null, rows.getString("holder")),
                        rows.getInt("age"),
                        rows.getInt("next_xid") - rows.getInt("age"),
                        rows.getDouble("transaction_s"))
                : null;
    }

    @Override
    public void report(SampleDraft sample) {
        if (seenLooks == sessions.looks()) {
            return;
        }
        seenLooks = sessions.looks();
        SessionGroup.Xmin oldest = oldest();
        long now = System.nanoTime();
        if (oldest == null || before == null || oldest.mark() != before.mark()) {
            sinceNanos = now;
        }
        before = oldest;
        double heldS = (now - sinceNanos) / 1e9;
        if (oldest != null && heldS >= NAMED_AFTER_S && (oldest.age() > 0 || oldest.transactionS() >= NAMED_AFTER_S)) {
            sample.culprits.put(Culprit.XMIN, oldest.holder());
            heldS = Math.max(heldS, oldest.transactionS());
        }
        sample.gauges.put("xmin_age", oldest == null ? 0.0 : oldest.age());
        sample.gauges.put("xmin_held_s", Counters.rounded(heldS));
    }

    /**
     * A transaction with an xid holds back every snapshot that is taken while it runs. So of the sessions with the same xmin,
     * the one with the oldest transaction is the holder, and a slot or a prepared transaction goes before any of them.
     */
    private SessionGroup.@Nullable Xmin oldest() {
        SessionGroup.Xmin session = sessions.all().stream()
                .filter(group -> !group.vacuuming())
                .map(SessionGroup::xmin)
                .filter(Objects::nonNull)
                .max(Comparator.comparingLong(SessionGroup.Xmin::age)
                        .thenComparingDouble(SessionGroup.Xmin::transactionS))
                .orElse(null);
        return session == null || (withoutASession != null && withoutASession.mark() - session.mark() <= 0)
                ? withoutASession
                : session;
    }
}

package dev.pgtremor.producers.sampling;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.output.Secrets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Notes who else was at work in the server: a query, a vacuum, or a program that keeps connecting. */
final class SuspectView implements StatCollector.View {
    /** A younger statement is likely to be over by the next look. */
    private static final int WORTH_ASKING_MS = 100;

    private static final int LONGEST_QUERY = 500;

    private final Subject subject;
    private final Sessions sessions;
    /** The weightiest of this sample, by role. */
    private final Map<String, SessionGroup> suspects = new HashMap<>();

    private @Nullable Culprit described;
    private @Nullable Culprit asked;
    private long seenLooks;

    SuspectView(Subject subject, Sessions sessions) {
        this.subject = subject;
        this.sessions = sessions;
    }

    @Override
    public String name() {
        return "other sessions' statements";
    }

    /** Asks once a sample for the statement of the session with the oldest one. */
    @Override
    public Optional<String> query(Server server, boolean glance) {
        catchUp();
        SessionGroup query = suspects.get(Culprit.QUERY);
        if (!sessions.looking || asked != null || query == null || query.oldestMs() < WORTH_ASKING_MS) {
            return Optional.empty();
        }
        asked = query.culprit();
        return Optional.of("select " + statementColumns(server, subject) + " from pg_catalog.pg_stat_get_activity("
                + query.pid() + ")");
    }

    @Override
    public void read(ResultSet rows, SampleDraft sample) throws SQLException {
        described = rows.next() ? withStatement(requireNonNull(asked), null, rows) : null;
    }

    @Override
    public void report(SampleDraft sample) {
        catchUp();
        suspects.forEach((role, group) -> sample.culprits.put(role, group.culprit()));
        if (described != null) {
            sample.culprits.put(Culprit.QUERY, described);
        }
        suspects.clear();
        described = null;
        asked = null;
    }

    /** The text is not even sent to us, unless it was asked for. */
    static String statementColumns(Server server, Subject subject) {
        return (server.versionNum() >= 140000 ? "nullif(query_id, 0)::text" : "null") + " as query_id, "
                + (subject.queryText
                        ? "left(nullif(query, '<insufficient privilege>'), " + LONGEST_QUERY + ")"
                        : "null")
                + " as query";
    }

    static Culprit withStatement(Culprit session, @Nullable String relation, ResultSet row) throws SQLException {
        String query = row.getString("query");
        return new Culprit(
                session.pid(),
                session.application(),
                session.user(),
                relation,
                row.getString("query_id"),
                session.process(),
                query == null ? null : Secrets.NONE.hide(query));
    }

    private void catchUp() {
        if (seenLooks == sessions.looks()) {
            return;
        }
        seenLooks = sessions.looks();
        for (SessionGroup group : sessions.all()) {
            if (group.vacuuming() && group.working()) {
                suspects.merge(Culprit.VACUUM, group, SuspectView::older);
            } else if (group.client() && sessions.foreign(group)) {
                // A leader may only wait for its parallel workers.
                if (Sessions.atWork(group) > 0 || group.event().matches("IPC:(Execute|Message|Parallel|BgWorker).*")) {
                    suspects.merge(Culprit.QUERY, group, SuspectView::older);
                }
                // A backend that is still starting has no state, and no name yet.
                if (group.youngestMs() < Sampler.GLANCE.toMillis()
                        && !group.identity().user().isEmpty()
                        && !group.state().matches("|starting")) {
                    suspects.merge(
                            Culprit.CONNECTIONS, group, (one, other) -> one.count() > other.count() ? one : other);
                }
            }
        }
    }

    private static SessionGroup older(SessionGroup one, SessionGroup other) {
        return one.oldestMs() >= other.oldestMs() ? one : other;
    }
}

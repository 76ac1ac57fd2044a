package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.WaitSample;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the server's processes are doing. It looks at each glance, unless that is too costly, and a sample averages the looks. */
final class ActivityView implements StatCollector.View {
    /** Asleep between a checkpoint's writes, or with no checkpoint to make. */
    private static final Pattern CHECKPOINTER_RESTS = Pattern.compile("(?i).*:(CheckpointerMain|CheckpointWriteDelay)");

    private final Subject subject;
    private final Sessions sessions;
    private final Pacing pacing = new Pacing();
    private final Map<String, Double> sums = new HashMap<>();
    private final Map<String, Double> most = new HashMap<>();
    private final WaitTally allWaits = new WaitTally();
    private final WaitTally ownWaits = new WaitTally();
    private Server server = new Server(0, false);
    private int looks;
    private boolean hidden;
    private boolean clientsSeen;

    ActivityView(Subject subject, Sessions sessions) {
        this.subject = subject;
        this.sessions = sessions;
    }

    @Override
    public String name() {
        return "pg_stat_activity";
    }

    @Override
    public Optional<String> query(Server current, boolean glance) {
        server = current;
        sessions.looking = pacing.due();
        return sessions.looking ? Optional.of(sessions.query()) : Optional.empty();
    }

    @Override
    public void read(ResultSet rows, SampleDraft sample) throws SQLException {
        List<SessionGroup> look = new ArrayList<>();
        double costMs = 0;
        while (rows.next()) {
            look.add(SessionGroup.read(rows));
            costMs = rows.getDouble("cost_ms");
            subject.samplersBackend = rows.getLong("sampler");
        }
        pacing.add(costMs);
        looks++;
        sessions.update(look);
        int connections = 0;
        for (SessionGroup group : look) {
            connections += group.client() ? group.count() : 0;
            hidden |= group.hidden();
            add(group);
        }
        most.merge("connections", (double) connections, Math::max);
        addBenchmark(sessions.own());
        allWaits.endLook();
        ownWaits.endLook();
    }

    /** Reports averages, and the most connections of one look. What our role may not see is left out, not taken for 0. */
    @Override
    public void report(SampleDraft sample) {
        if (looks == 0) {
            return;
        }
        if (server.seesAllSessions()) {
            List.of("autovacuum_workers", "vacuums_busy").forEach(name -> count(name, 0));
        }
        WaitSample.Own all = allWaits.take(looks);
        WaitSample.Own own = ownWaits.take(looks);
        if (!hidden || clientsSeen) {
            List.of("active", "idle_in_transaction").forEach(name -> count(name, 0));
            boolean apart = sums.containsKey("benchmark_idle") && !own.equals(all);
            sample.events.add(new WaitSample(all.backends(), looks, all.peaks(), all.longestMs(), apart ? own : null));
        }
        sums.forEach((name, sum) -> sample.gauges.put(name, Counters.rounded(sum / looks)));
        sample.gauges.putAll(most);
        sums.clear();
        most.clear();
        looks = 0;
        hidden = false;
        clientsSeen = false;
    }

    private void add(SessionGroup group) {
        if (group.vacuuming()) {
            count("autovacuum_workers", group.type().equals("autovacuum worker") ? group.count() : 0);
            count("vacuums_busy", group.event().endsWith(":VacuumDelay") ? 0 : group.count());
            count("vacuums_working", group.working() ? group.count() : 0);
        } else if (group.type().equals("checkpointer")) {
            addCheckpointer(group.event());
        } else if (group.type().equals("client backend")) {
            clientsSeen = true;
            if (group.active()) {
                count("active", group.count());
                allWaits.add(group);
            } else if (group.state().startsWith("idle in transaction")) {
                count("idle_in_transaction", group.count());
            }
        }
        if (sessions.foreign(group)) {
            count("others_working", Sessions.atWork(group));
        }
    }

    private void addBenchmark(List<SessionGroup> own) {
        int backends = 0;
        double silentMs = Double.POSITIVE_INFINITY;
        for (SessionGroup group : own) {
            backends += group.count();
            if (!group.hidden() && !group.vacuuming()) {
                silentMs = Math.min(silentMs, group.silentMs());
                count("benchmark_idle", group.state().startsWith("idle") ? group.count() : 0);
                count("others_working", 0);
                if (group.active()) {
                    ownWaits.add(group);
                }
            }
        }
        most.merge("benchmark_backends", (double) backends, Math::max);
        if (Double.isFinite(silentMs)) {
            most.merge("benchmark_silent_ms", Math.rint(silentMs), Math::max);
        }
    }

    private void addCheckpointer(String event) {
        count("checkpoint_running", event.equalsIgnoreCase("Activity:CheckpointerMain") ? 0 : 1);
        // Before 14, a checkpointer that naps looks like one that is on a CPU.
        boolean busy = event.equals(WaitSample.RUNNING)
                ? server.versionNum() >= 140000
                : !CHECKPOINTER_RESTS.matcher(event).matches();
        count("checkpoint_busy", busy ? 1 : 0);
        count("checkpoint_syncing", event.endsWith("Sync") ? 1 : 0);
    }

    private void count(String name, int count) {
        sums.merge(name, (double) count, Double::sum);
    }
}

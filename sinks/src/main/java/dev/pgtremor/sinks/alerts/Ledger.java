package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgtremor.core.results.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which episodes one receiver has been told of. Its fields are a stored format. */
final class Ledger {
    /** Longer than the topics keep a record, so nothing that was forgotten can come again. */
    private static final Duration MEMORY = Duration.ofDays(8);

    /**
     * One finding.
     *
     * @param firing null unless the receiver has been told of its beginning, and not of its end
     * @param direct true if the receiver last heard of it from a {@link Notice}; null otherwise, as in every older ledger
     */
    record Entry(
            long version,
            long touchedMs,
            @Nullable Alert firing,
            @Nullable Boolean direct) {
        boolean toldDirectly() {
            return direct != null;
        }
    }

    /** When the receiver was set up. It is not told of what was over by then. */
    private final long sinceMs;

    private final Map<String, Entry> entries = new TreeMap<>();

    @JsonCreator
    Ledger(@JsonProperty("since_ms") long sinceMs) {
        this.sinceMs = sinceMs;
    }

    /** Notes a finding's new version from the topic, and returns what the receiver must hear of it. */
    List<Alert> accept(Dispatcher.Arrival arrival, Recipient recipient, long nowMs) {
        Finding finding = arrival.finding();
        Entry before = entries.get(finding.id());
        // The pipeline goes through the runs of a notice again, one by one, and what it concludes on the way is
        // outdated.
        boolean outdated = before != null
                && before.toldDirectly()
                && (arrival.quiet() || finding.kind() == Finding.Kind.RUNNING_SLOW);
        return arrival.publishedMs() < sinceMs || outdated
                ? List.of()
                : accept(finding, !arrival.quiet() && recipient.wants(finding), false, nowMs);
    }

    /** The same for a finding of a notice. */
    List<Alert> acceptDirect(Finding finding, Recipient recipient, long nowMs) {
        return accept(finding, recipient.wants(finding), true, nowMs);
    }

    /** The findings of a notice, and the end of each earlier notice's conclusion that no longer holds. */
    List<Finding> findingsOf(Notice notice) {
        Stream<Finding> ended = firing(true)
                .map(Alert::finding)
                .filter(notice::withdraws)
                .map(finding -> finding.withdrawn().stamped(notice.timeMs(), finding.timeMs()));
        return Stream.concat(ended, notice.findings().stream()).toList();
    }

    /** {@code wanted} says whether it may begin an alert. One that has begun always gets its end. */
    private List<Alert> accept(Finding finding, boolean wanted, boolean direct, long nowMs) {
        Entry before = entries.get(finding.id());
        if (before != null && finding.version() <= before.version()) {
            return List.of();
        }
        List<Alert> alerts = new ArrayList<>();
        Alert firing = before == null ? null : before.firing();
        boolean open = finding.state() == Finding.State.OPEN;
        // A spike that turns into a stall is one episode. A regression that turns into an improvement is two.
        if (firing != null
                && firing.firedAs() != finding.kind()
                && !finding.kind().withinRun()) {
            alerts.add(new Alert(firing.finding().withdrawn(), false, firing.firedAs(), firing.firedMs(), null));
            firing = null;
        }
        // An episode of a run can be over when it is first known. A withdrawn conclusion is no news to one who never
        // heard it.
        boolean toldAlready = finding.kind().withinRun() && before != null;
        if (firing == null && wanted && !toldAlready && (open || finding.kind().withinRun())) {
            firing = new Alert(finding, true, finding.kind(), nowMs, null);
            alerts.add(firing);
        }
        if (firing == null && before == null) {
            return alerts;
        }
        if (firing != null && !open) {
            alerts.add(new Alert(finding, false, firing.firedAs(), firing.firedMs(), null));
        }
        boolean toldDirectly = alerts.isEmpty() ? before != null && before.toldDirectly() : direct;
        entries.put(
                finding.id(),
                new Entry(
                        finding.version(),
                        nowMs,
                        firing != null && open
                                ? new Alert(finding, true, firing.firedAs(), firing.firedMs(), null)
                                : null,
                        toldDirectly ? true : null));
        return alerts;
    }

    /** Those of a notice are left out: a reminder would bring them back long after they had expired. */
    List<Alert> reminders() {
        return firing(false).toList();
    }

    Ledger copy() {
        Ledger copy = new Ledger(sinceMs);
        copy.entries.putAll(entries);
        return copy;
    }

    private Stream<Alert> firing(boolean toldDirectly) {
        return entries.values().stream()
                .filter(entry -> entry.toldDirectly() == toldDirectly)
                .map(Entry::firing)
                .filter(Objects::nonNull);
    }

    void forgetOld(long nowMs) {
        entries.values().removeIf(entry -> entry.firing() == null && entry.touchedMs() < nowMs - MEMORY.toMillis());
    }
}
